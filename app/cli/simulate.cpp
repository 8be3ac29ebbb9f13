// spinseek simulate: a seeded photon file and its par file.
#include "app/api/simulate.h"

#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/command.h"
#include "app/cli/quantities.h"
#include "app/cli/terminal_observer.h"

namespace spinseek::cli {
namespace {

struct SimulateFlags {
  api::SimulateRequest request;
  std::filesystem::path out;
  std::string start = format_mjd(request.start);
  std::string ra = fmt::format("{}", request.ra);
  std::string dec = fmt::format("{}", request.dec);
  std::optional<std::string> epoch;
  std::optional<std::string> tasc;
  bool json = false;
};

nlohmann::ordered_json truth(const api::SimulateRequest& request, const TimingModel& model) {
  nlohmann::ordered_json json = {{"photons", request.photons},
                                 {"seed", request.seed},
                                 {"pulsar", !request.no_pulsar},
                                 {"ra", request.ra},
                                 {"dec", request.dec}};
  if (request.no_pulsar) return json;
  json.update({{"f0", request.f0}, {"f1", request.f1}, {"epoch", model.epoch.days()}});
  if (model.orbit && request.pb) {
    json.update({{"pb", *request.pb},
                 {"a1", model.orbit->a1_light_seconds},
                 {"tasc", model.orbit->epoch.days()}});
  }
  return json;
}

int run(const SimulateFlags& flags) {
  api::SimulateRequest request = flags.request;
  request.out = flags.out;
  request.start = date_flag("--start", flags.start);
  request.ra = ra_flag("--ra", flags.ra);
  request.dec = dec_flag("--dec", flags.dec);
  if (flags.epoch) request.epoch = date_flag("--epoch", *flags.epoch);
  if (flags.tasc) request.tasc = date_flag("--tasc", *flags.tasc);

  TerminalObserver terminal;
  const api::Simulated made = api::simulate(request, terminal);
  if (flags.json) fmt::print("{}\n", truth(request, made.pulsar).dump(2));
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<SimulateFlags>();
  api::SimulateRequest& request = values->request;
  flags.required("--out", values->out, "The FITS file to write; the par file goes beside it");
  flags.option("--seed", request.seed, "The same seed gives the same photons");
  flags.flag("--json", values->json, "Print the true parameters as JSON");

  flags.group("Observation");
  flags.option("--photons", request.photons, "How many");
  flags.option("--start", values->start, "The first day, as an MJD");
  flags.option("--days", request.days, "The span");
  flags.option("--ra", values->ra, "Degrees, or hh:mm:ss");
  flags.option("--dec", values->dec, "Degrees, or dd:mm:ss");
  flags.option("--source-fraction", request.source_fraction,
               "The part of the photons that is not background; at 1 every weight is 1");
  flags.option("--visible-fraction", request.visible_fraction,
               "The part of Fermi's orbit in which photons arrive; below 1 it makes sidebands");

  flags.group("Pulsar");
  flags.flag("--no-pulsar", request.no_pulsar, "Noise alone");
  flags.option("--f0", request.f0, "Spin frequency in Hz");
  flags.option("--f1", request.f1, "Its derivative in Hz/s");
  flags.option("--epoch", values->epoch, "The MJD of those (default: the middle day)");
  flags.option("--pb", request.pb, "Orbital period in days (default: no orbit)");
  flags.option("--a1", request.a1, "Projected axis in light-seconds");
  flags.option("--tasc", values->tasc, "Ascending node as an MJD (default: the epoch)");
  flags.choice("--profile", request.profile, {"narrow", "sinusoid", "double"}, "The pulse's shape");
  flags.option("--pulsed-fraction", request.pulsed_fraction,
               "The part of the source's photons that is pulsed");
  return [values] { return run(*values); };
}

const Command kSimulate(61, "simulate", "Write a seeded photon file, with or without a pulsar",
                        declare);

}  // namespace
}  // namespace spinseek::cli
