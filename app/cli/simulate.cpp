// spinseek simulate: a seeded photon file and its par file.
#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/command.h"
#include "app/cli/quantities.h"
#include "app/photons/simulation.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct SimulateFlags {
  std::string out;
  Simulation simulation;
  std::uint64_t photons = simulation.photons;
  std::string start = format_mjd(simulation.start);
  std::string ra = fmt::format("{}", simulation.position.ra_degrees);
  std::string dec = fmt::format("{}", simulation.position.dec_degrees);

  double f0 = 29.946923;
  double f1 = -1e-14;
  std::optional<std::string> epoch;
  std::optional<double> pb;
  std::optional<double> a1;
  std::optional<std::string> tasc;
  std::string profile = "narrow";
  double pulsed_fraction = 0.8;
  bool no_pulsar = false;
  bool json = false;
};

TimingModel true_model(const SimulateFlags& flags, const Simulation& simulation) {
  TimingModel model;
  model.name = "SIMULATED";
  model.position = simulation.position;
  model.spin = {flags.f0, flags.f1};
  model.epoch = flags.epoch
                    ? date_flag("--epoch", *flags.epoch)
                    : mjd_from_days(std::round(simulation.start.days() + simulation.span_days / 2));
  if (flags.pb || flags.a1 || flags.tasc) {
    if (!flags.pb || !flags.a1) throw InputError("an orbit needs both --pb and --a1");
    model.orbit = circular_orbit(*flags.pb, *flags.a1,
                                 flags.tasc ? date_flag("--tasc", *flags.tasc) : model.epoch);
    const double speed = kRadiansPerTurn * *flags.a1 * model.orbit->frequency[0];
    if (!(*flags.pb > 1e-4 && *flags.pb < 1e6 && speed >= 0 && speed < kMaxOrbitSpeed)) {
      throw InputError(
          "--pb and --a1: no pulsar has that orbit; they are in days and light-seconds");
    }
  }
  return model;
}

nlohmann::ordered_json truth(const SimulateFlags& flags, const Simulation& simulation,
                             const TimingModel& model) {
  nlohmann::ordered_json json = {{"photons", simulation.photons},
                                 {"seed", simulation.seed},
                                 {"pulsar", !flags.no_pulsar},
                                 {"ra", simulation.position.ra_degrees},
                                 {"dec", simulation.position.dec_degrees}};
  if (flags.no_pulsar) return json;
  json.update({{"f0", flags.f0}, {"f1", flags.f1}, {"epoch", model.epoch.days()}});
  if (model.orbit && flags.pb) {
    json.update({{"pb", *flags.pb},
                 {"a1", model.orbit->a1_light_seconds},
                 {"tasc", model.orbit->epoch.days()}});
  }
  return json;
}

int run(const SimulateFlags& flags) {
  check_output_path(flags.out);
  const std::filesystem::path par = std::filesystem::path(flags.out).replace_extension(".par");
  if (par == flags.out)
    throw InputError("--out: name the photon file; its par file goes beside it");

  Simulation simulation = flags.simulation;
  simulation.photons = flags.photons;
  simulation.start = date_flag("--start", flags.start);
  simulation.position.ra_degrees = ra_flag("--ra", flags.ra);
  simulation.position.dec_degrees = dec_flag("--dec", flags.dec);
  const TimingModel model = true_model(flags, simulation);
  const Profile profile = flags.profile == "narrow"     ? Profile::narrow
                          : flags.profile == "sinusoid" ? Profile::sinusoid
                                                        : Profile::double_peak;
  if (!flags.no_pulsar) simulation.pulsars = {{model, profile, flags.pulsed_fraction}};

  write_simulation(simulation, flags.out);
  write_file(par,
             (flags.no_pulsar ? "# This pulsar is not in the photons.\n" : "") + format_par(model));
  log::info("wrote {} to {}, and {} to {}", counted(simulation.photons, "photon"), flags.out,
            flags.no_pulsar ? "a pulsar that is not in them" : "their pulsar", par.string());
  if (flags.json) fmt::print("{}\n", truth(flags, simulation, model).dump(2));
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<SimulateFlags>();
  Simulation& simulation = values->simulation;
  flags.required("--out", values->out, "The FITS file to write; the par file goes beside it");
  flags.option("--seed", simulation.seed, "The same seed gives the same photons");
  flags.flag("--json", values->json, "Print the true parameters as JSON");

  flags.group("Observation");
  flags.option("--photons", values->photons, "How many");
  flags.option("--start", values->start, "The first day, as an MJD");
  flags.bounded("--days", simulation.span_days, 1e-6, 36525.0, "The span");
  flags.option("--ra", values->ra, "Degrees, or hh:mm:ss");
  flags.option("--dec", values->dec, "Degrees, or dd:mm:ss");
  flags.bounded("--source-fraction", simulation.source_fraction, 1e-6, 1.0,
                "The part of the photons that is not background; at 1 every weight is 1");
  flags.bounded("--visible-fraction", simulation.visible_fraction, 0.01, 1.0,
                "The part of Fermi's orbit in which photons arrive; below 1 it makes sidebands");

  flags.group("Pulsar");
  flags.flag("--no-pulsar", values->no_pulsar, "Noise alone");
  flags.bounded("--f0", values->f0, 1e-4, 1e4, "Spin frequency in Hz");
  flags.bounded("--f1", values->f1, -1e-6, 1e-6, "Its derivative in Hz/s");
  flags.option("--epoch", values->epoch, "The MJD of those (default: the middle day)");
  flags.option("--pb", values->pb, "Orbital period in days (default: no orbit)");
  flags.option("--a1", values->a1, "Projected axis in light-seconds");
  flags.option("--tasc", values->tasc, "Ascending node as an MJD (default: the epoch)");
  flags.choice("--profile", values->profile, {"narrow", "sinusoid", "double"}, "The pulse's shape");
  flags.bounded("--pulsed-fraction", values->pulsed_fraction, 0.0, 1.0,
                "The part of the source's photons that is pulsed");
  return [values] { return run(*values); };
}

const Command kSimulate(61, "simulate", "Write a seeded photon file, with or without a pulsar",
                        declare);

}  // namespace
}  // namespace spinseek::cli
