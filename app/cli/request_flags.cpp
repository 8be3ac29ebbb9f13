#include "app/cli/request_flags.h"

#include <fmt/format.h>

#include <tuple>

#include "app/cli/quantities.h"

namespace spinseek::cli {
namespace {

constexpr const char* kPhotonsHelp =
    "FT1 or other event files, text lists of times, or @FILE of their names";

TimeFrame frame_named(const std::string& text) {
  for (const TimeFrame frame :
       {TimeFrame::barycentre, TimeFrame::geocentre, TimeFrame::spacecraft}) {
    if (text == frame_name(frame)) return frame;
  }
  throw InputError("--text-frame: '{}' is not one of barycentre|geocentre|spacecraft", text);
}

// The flag takes either a range or a Gaussian, and clears the other.
void declare_prior(Flags& flags, const char* name, auto& range, auto& gaussian, auto parse_range,
                   auto parse_gaussian, const char* help) {
  flags.add({name, "TEXT", "", help}, [=, &range, &gaussian](const std::string& text) {
    gaussian = parse_gaussian(name, text);
    range = gaussian ? std::nullopt : std::optional(parse_range(name, text));
  });
}

}  // namespace

void declare_photons(Flags& flags, ReadOptions& options) {
  flags.required("PHOTONS", options.files, kPhotonsHelp);
  declare_photon_options(flags, options);
}

void declare_photon_options(Flags& flags, ReadOptions& options) {
  flags.group("Photons");
  const auto one_file = [](const char*, const std::string& name) { return std::vector{name}; };
  flags.parsed("--spacecraft", options.spacecraft, one_file,
               "FT2 or orbit file, @FILE of several, or 'none' for the Earth's centre (default: "
               "Fermi's place from the zenith angles)");
  flags.option("--weights", options.weights,
               "A column's name, 'fit', 'psf' or 'none' (default: the file's column, else fit, "
               "else psf, else none)");
  flags.option(
      "--psf-mu", options.psf_mu,
      "log10 of the energy in MeV that psf weights favour (default: 3.6); makes them the default");
  flags.option("--catalogue", options.catalogue,
               "A Fermi-LAT source catalogue, for the neighbours in fitted weights and for "
               "a search's --source");
  flags.parsed("--energy", options.cuts.energy_mev, cut_flag,
               "Keep LO:HI, in MeV; either end may be left out");
  flags.parsed("--time", options.cuts.time_mjd, date_cut_flag,
               "Keep LO:HI, as MJDs; either end may be left out");
  flags.option("--radius", options.cuts.radius_degrees,
               "Keep photons within this many degrees of the source");
  flags.option("--max-zenith", options.cuts.max_zenith_degrees,
               "Keep zenith angles up to this, in degrees");
  flags.option("--min-weight", options.cuts.min_weight, "Keep weights from this up");
  flags.option("--event-class", options.cuts.event_class,
               "Keep this LAT class: source, clean, ultraclean, ultracleanveto or sourceveto");
  flags.flag("--good-times", options.cuts.good_times,
             "Keep times at which the FT2 file has DATA_QUAL > 0 and LAT_CONFIG = 1");
  flags.parsed("--seconds-from", options.text.seconds_from, origin_flag,
               "A text list holds seconds from this MJD, or from 'fermi' time 0");
  flags.add({"--text-frame", "barycentre|geocentre|spacecraft", "barycentre",
             "Where a text list's times are: TDB at the barycentre, else TT"},
            [&options](const std::string& text) { options.text.frame = frame_named(text); });
  flags.group("Options");
}

void declare_box(Flags& flags, BoxRequest& box) {
  const auto prior = [&](const char* name, auto& range, auto& gaussian, const char* help) {
    declare_prior(flags, name, range, gaussian, range_flag, gaussian_flag, help);
  };
  flags.group("Box (a range is LO:HI or VALUE+-SIGMA, and one number fixes the value)");
  prior("--f0", box.f0, box.gaussians.f0, "Spin frequency in Hz (default: 0.5:800, by region)");
  prior("--f1", box.f1, box.gaussians.f1,
        "Its derivative in Hz/s (default: all that pulsars have; with --window, 0)");
  prior("--f2", box.f2, box.gaussians.f2,
        "Its second derivative in Hz/s^2 (default: what pulsars of that spin-down have)");
  prior("--braking-index", box.braking_index, box.gaussians.braking_index,
        "The same as a multiple of f1^2/f0");
  flags.flag("--steady", box.steady,
             "Plan, and state limits, for a perfect clock in a fixed orbit");
  flags.parsed("--epoch", box.epoch, date_flag, "The MJD (TDB) of those (default: the middle day)");
  flags.option("--par", box.par,
               "Take position, proper motion and orbit from here, unless flags give them");
  flags.parsed("--ra", box.ra, ra_flag, "Degrees, or hh:mm:ss (default: the file's centre)");
  flags.parsed("--dec", box.dec, dec_flag, "Degrees, or dd:mm:ss");
  flags.parsed("--sky-radius", box.sky_radius, arcseconds_flag,
               "Arcseconds, or with a unit: 2arcmin, 0.1deg (default: the LAT's error circle; with "
               "--par or --window, 0)");
  declare_prior(flags, "--pb", box.pb, box.gaussians.pb, period_range_flag, period_gaussian_flag,
                "Orbital period in days, or with a unit: 5.4:5.5h, 75min");
  prior("--a1", box.a1, box.gaussians.a1, "Projected axis in light-seconds");
  prior("--ecc", box.ecc, box.gaussians.ecc, "Eccentricity (default: only the follow-up frees it)");
  prior("--om", box.om, box.gaussians.om,
        "The periastron, in degrees past the node (default: any)");
  declare_prior(flags, "--t0", box.t0, box.gaussians.t0, date_range_flag, date_gaussian_flag,
                "The periastron's date, in place of --om or --tasc");
  declare_prior(flags, "--tasc", box.tasc, box.gaussians.tasc, date_range_flag, date_gaussian_flag,
                "Ascending node as an MJD or a Julian date (default: any)");
  flags.option("--max-companion-mass", box.max_companion_mass,
               "Leave out orbits that need a heavier companion, in solar masses");
  flags.option("--bank", box.bank, "A file of orbits to search, with pb, a1 and tasc on each line");
  flags.parsed("--harmonics", box.harmonics, harmonics_flag, "The harmonics of the spin to screen",
               "1,2");
  flags.option("--veto-below", box.veto_below,
               "Leave out signals under this many Hz, where the spacecraft makes its own");

  flags.group("Priors");
  flags.add({"--sky-ellipse", "TEXT", "",
             "MAJOR,MINOR,ANGLE: semi-axes as for --sky-radius, and degrees east of north. With "
             "a confidence, as in 90,60,35,95%, it is scaled to --coverage"},
            [&box](const std::string& text) {
              std::tie(box.sky_ellipse, box.sky_confidence) = ellipse_flag("--sky-ellipse", text);
            });
  flags.parsed("--coverage", box.coverage, share_flag,
               "The share of the error ellipse's and all sigmas' joint probability to search "
               "(default: 99%)");
  flags.parsed("--min-age", box.min_age, years_flag,
               "The least characteristic age, in years or as 10kyr, 100Myr, 1Gyr; it narrows --f1, "
               "or stands for it");

  flags.group("Depth");
  flags.option("--window", box.depth.window, "T in seconds (default: from the data)");
  flags.option("--max-photons", box.max_photons,
               "Screen only the best so many; follow up with all");
  flags.option("--max-pairs", box.depth.max_pairs,
               "Screen at most so many pairs, the heaviest (default: from the data)");
  flags.option("--comb", box.depth.comb,
               "Pair only photons this near a whole number of orbits apart; 1 for any (default: "
               "from the box)");
  flags.option("--cascade", box.depth.cascade,
               "Send every cell over this S up the cascade; 0 for none (default: from the data)");
  flags.option("--mismatch", box.depth.mismatch,
               "The most of S that is lost between f1 steps, sky positions and orbits (default: "
               "0.7, or from the budget)");
  flags.option("--oversample", box.depth.oversample,
               "Frequency cells in each 1/T (default: 1.5, or from the budget)");
  flags.option("--band-fraction", box.depth.band_fraction,
               "The part of each transform that is used (default: 0.8, or from the budget)");
  flags.option("--taps", box.depth.taps,
               "Lag bins that share each pair, 1 or 2 (default: the more sensitive for the time)");
  flags.option("--eras", box.depth.eras,
               "Screen so many overlapping parts of the span alone, to fit between glitches "
               "(default: as many as find the most; with --window, 1)");
  flags.option("--follow-up", box.follow_up, "Peaks to follow up in each work unit");
  flags.option("--transform-size", box.depth.transform_size,
               "Cells, as a power of two (default: the cheapest)");
}

void declare_plan(Flags& flags, PlanRequest& request) {
  flags.required("PHOTONS", std::get<ReadOptions>(request.photons).files, kPhotonsHelp);
  declare_plan_options(flags, request);
}

void declare_plan_options(Flags& flags, PlanRequest& request) {
  declare_photon_options(flags, std::get<ReadOptions>(request.photons));
  flags.copy("--catalogue", request.box.catalogue);
  declare_box(flags, request.box);
  flags.group("Priors");
  flags.option("--source", request.box.source,
               "Take the position and error ellipse of this source in --catalogue");
  flags.group("Depth");
  flags.parsed("--budget", request.budget, seconds_flag,
               "Choose the most sensitive search that takes this long, such as 2h (default: 20s of "
               "a CPU core)");
  flags.option("--budget-device", request.budget_device,
               "The device that --budget is for: h100, cpu-core or this (default: this)");
  flags.flag("--by-region", request.box.by_region,
             "Go deepest in the regions of f0 and f1 where pulsars are likeliest");
  flags.option("--population", request.box.population,
               "Take those from this table of pulsars' f0 and f1 (default: the LAT's pulsars)");
  flags.group("Work units");
  flags.option("--units", request.units,
               "Make at least so many (default: 1, or more with time to spare)");
  flags.parsed("--unit-time", request.unit_time, seconds_flag,
               "Make so many that each takes this long, such as 20min");
  flags.choice("--unit-device", request.unit_device,
               fmt::format("{}|{}|{}", kH100.name, kCpuCore.name, kThisDevice),
               "The device that --unit-time is for");
}

void declare_fold(Flags& flags, api::FoldRequest& request) {
  declare_photons(flags, std::get<ReadOptions>(request.photons));
  flags.required("--par", request.par, "The timing solution");
  flags.option("--phases", request.phases,
               "Write each photon's row, phase and weight to this CSV file, or the events with "
               "PULSE_PHASE and SPINSEEK_WEIGHT "
               "to this .fits file");
  flags.option("--report", request.report, "Write the pulse profile as a web page to this file");
  flags.option("--window", request.window, "Also give S for this window, in seconds");
}

void declare_refine(Flags& flags, api::RefineRequest& request) {
  declare_photons(flags, std::get<ReadOptions>(request.photons));
  flags.option("--par", request.par, "The solution; its uncertainties make the box");
  flags.option("--from", request.from, "A search's folder, in place of --par");
  flags.option("--candidate", request.candidate, "Which of that search's (default: 1)");
  flags.parsed("--free", request.free, words_flag,
               "Terms to search and fit, with commas: f0, f1, f2, f3, position, pm, a1, tasc, pb, "
               "fb1, ecc, noise, wander");
  flags.parsed("--fix", request.fix, words_flag, "Terms to leave as they are: those, or glitch");
  flags.parsed("--budget", request.budget, seconds_flag,
               "About the most time for the coherent search", "15s");
}

void declare_simulate(Flags& flags, api::SimulateRequest& request) {
  flags.option("--seed", request.seed, "The same seed gives the same photons");

  flags.group("Observation");
  flags.option("--photons", request.photons, "How many");
  flags.parsed("--start", request.start, date_flag, "The first day, as an MJD",
               format_mjd(request.start));
  flags.option("--days", request.days, "The span");
  flags.parsed("--ra", request.ra, ra_flag, "Degrees, or hh:mm:ss", fmt::to_string(request.ra));
  flags.parsed("--dec", request.dec, dec_flag, "Degrees, or dd:mm:ss", fmt::to_string(request.dec));
  flags.option("--source-fraction", request.source_fraction,
               "The part of the photons that is not background; at 1 every weight is 1");
  flags.option("--visible-fraction", request.visible_fraction,
               "The part of Fermi's orbit in which photons arrive; below 1 it makes sidebands");

  flags.group("Pulsar");
  flags.flag("--no-pulsar", request.no_pulsar, "Noise alone");
  flags.option("--f0", request.f0, "Spin frequency in Hz");
  flags.option("--f1", request.f1, "Its derivative in Hz/s");
  flags.parsed("--epoch", request.epoch, date_flag, "The MJD of those (default: the middle day)");
  flags.parsed("--pb", request.pb, period_flag,
               "Orbital period in days, or with a unit (default: no orbit)");
  flags.option("--a1", request.a1, "Projected axis in light-seconds");
  flags.parsed("--tasc", request.tasc, date_flag, "Ascending node as an MJD (default: the epoch)");
  flags.choice("--profile", request.profile, "narrow|sinusoid|double", "The pulse's shape");
  flags.option("--pulsed-fraction", request.pulsed_fraction,
               "The part of the source's photons that is pulsed");
}

}  // namespace spinseek::cli
