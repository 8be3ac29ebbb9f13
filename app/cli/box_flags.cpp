#include "app/cli/box_flags.h"

#include <tuple>

#include "app/cli/quantities.h"

namespace spinseek::cli {
namespace {

constexpr const char* kPriorsHeading = "Priors";

void put_range(const char* flag, const std::optional<std::string>& text,
               std::optional<Range>& range, std::optional<Gaussian>& gaussian) {
  if (!text) return;
  gaussian = gaussian_flag(flag, *text);
  if (!gaussian) range = range_flag(flag, *text);
}

}  // namespace

void BoxFlags::declare(Flags& flags) {
  flags.group("Box (a range is LO:HI or VALUE+-SIGMA, and one number fixes the value)");
  flags.option("--f0", f0_, "Spin frequency in Hz (default: 0.5:800 by region, with a --budget)");
  flags.option("--f1", f1_,
               "Its derivative in Hz/s (default: 0, or by region all that pulsars have)");
  flags.option("--f2", f2_,
               "Its second derivative in Hz/s^2 (default: only the follow-up frees it)");
  flags.option("--epoch", epoch_, "The MJD (TDB) of those (default: the middle day)");
  flags.option("--par", box_.par,
               "Take position, proper motion and orbit from here, unless flags give them");
  flags.option("--ra", ra_, "Degrees, or hh:mm:ss (default: the file's centre)");
  flags.option("--dec", dec_, "Degrees, or dd:mm:ss");
  flags.option("--sky-radius", sky_radius_,
               "Arcseconds, or with a unit: 2arcmin, 0.1deg (default: 0)");
  flags.option("--pb", pb_, "Orbital period in days");
  flags.option("--a1", a1_, "Projected axis in light-seconds");
  flags.option("--ecc", ecc_,
               "Eccentricity, at any periastron (default: only the follow-up frees it)");
  flags.option("--tasc", tasc_, "Ascending node as an MJD (default: any)");
  flags.option("--max-companion-mass", box_.max_companion_mass,
               "Leave out orbits that need a heavier companion, in solar masses");
  flags.option("--bank", box_.bank,
               "A file of orbits to search, with pb, a1 and tasc on each line");
  flags.option("--harmonics", harmonics_, "The harmonics of the spin to screen");
  flags.option("--veto-below", box_.veto_below,
               "Leave out signals under this many Hz, where the spacecraft makes its own");

  flags.group(kPriorsHeading);
  flags.option("--sky-ellipse", sky_ellipse_,
               "MAJOR,MINOR,ANGLE: semi-axes as for --sky-radius, and degrees east of north. With "
               "a confidence, as in 90,60,35,95%, it is scaled to --coverage");
  flags.option("--coverage", coverage_,
               "The share of the error ellipse's and all sigmas' joint probability to search "
               "(default: 99%)");
  flags.option("--min-age", min_age_,
               "The least characteristic age, in years or as 10kyr, 100Myr, 1Gyr; it narrows --f1, "
               "or stands for it");

  flags.group("Depth");
  flags.option("--window", box_.depth.window, "T in seconds (default: from the data)");
  flags.option("--max-photons", box_.max_photons,
               "Screen only the best so many; follow up with all");
  flags.option("--max-pairs", box_.depth.max_pairs,
               "Screen at most so many pairs, the heaviest (default: from the data)");
  flags.option("--comb", box_.depth.comb,
               "Pair only photons this near a whole number of orbits apart; 1 for any (default: "
               "from the box)");
  flags.option("--cascade", box_.depth.cascade,
               "Send every cell over this S up the cascade; 0 for none (default: from the data)");
  flags.option("--mismatch", box_.depth.mismatch,
               "The most of S that is lost between f1 steps, sky positions and orbits (default: "
               "0.7, or from the budget)");
  flags.option("--oversample", box_.oversample, "Frequency cells in each 1/T");
  flags.option("--band-fraction", box_.depth.band_fraction,
               "The part of each transform that is used (default: 0.8, or from the budget)");
  flags.option("--follow-up", box_.follow_up, "Peaks to follow up in each work unit");
  flags.option("--transform-size", box_.depth.transform_size,
               "Cells, as a power of two (default: the cheapest)");
}

void BoxFlags::declare_source(Flags& flags) {
  flags.group(kPriorsHeading);
  flags.option("--source", box_.source,
               "Take the position and error ellipse of this source in --catalogue");
  flags.group("Depth");
}

BoxRequest BoxFlags::request() const {
  BoxRequest box = box_;
  Gaussians& gaussians = box.gaussians;
  put_range("--f0", f0_, box.f0, gaussians.f0);
  put_range("--f1", f1_, box.f1, gaussians.f1);
  put_range("--f2", f2_, box.f2, gaussians.f2);
  put_range("--pb", pb_, box.pb, gaussians.pb);
  put_range("--a1", a1_, box.a1, gaussians.a1);
  put_range("--ecc", ecc_, box.ecc, gaussians.ecc);
  if (tasc_) gaussians.tasc = date_gaussian_flag("--tasc", *tasc_);
  if (tasc_ && !gaussians.tasc) box.tasc = date_range_flag("--tasc", *tasc_);
  if (epoch_) box.epoch = date_flag("--epoch", *epoch_);
  if (ra_) box.ra = ra_flag("--ra", *ra_);
  if (dec_) box.dec = dec_flag("--dec", *dec_);
  if (sky_radius_) box.sky_radius = arcseconds_flag("--sky-radius", *sky_radius_);
  if (sky_ellipse_) {
    std::tie(box.sky_ellipse, box.sky_confidence) = ellipse_flag("--sky-ellipse", *sky_ellipse_);
  }
  if (coverage_) box.coverage = share_flag("--coverage", *coverage_);
  if (min_age_) box.min_age = years_flag("--min-age", *min_age_);
  box.harmonics = harmonics_flag("--harmonics", harmonics_);
  return box;
}

}  // namespace spinseek::cli
