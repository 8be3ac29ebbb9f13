#include "app/api/simulate.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/request/box_request.h"
#include "app/timing/par_file.h"
#include "base/checks.h"
#include "base/outputs.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

fs::path par_beside(const fs::path& out) { return without_gz(out).replace_extension(".par"); }

void check_orbit(double pb, double a1) {
  const double speed = kRadiansPerTurn * a1 / (pb * kSecondsPerDay);
  if (!(pb > 1e-4 && pb < 1e6 && speed >= 0 && speed < kMaxOrbitSpeed)) {
    throw InputError("`pb` and `a1`: no pulsar has that orbit; they are in days and light-seconds");
  }
}

TimingModel true_model(const SimulateRequest& request) {
  TimingModel model;
  model.name = "SIMULATED";
  model.position = SkyPosition{.ra_degrees = request.ra, .dec_degrees = request.dec};
  model.spin = {request.f0, request.f1};
  model.epoch =
      request.epoch.value_or(mjd_from_days(std::round(request.start.days() + request.days / 2)));
  if (request.pb && request.a1) {
    model.orbit = circular_orbit(*request.pb, *request.a1, request.tasc.value_or(model.epoch));
  }
  return model;
}

}  // namespace

Profile profile_named(const char* field, const std::string& name) {
  check_choice(field, name, "narrow|sinusoid|double");
  if (name == "narrow") return Profile::narrow;
  return name == "sinusoid" ? Profile::sinusoid : Profile::double_peak;
}

void SimulateRequest::check() const {
  check_between("days", days, 1e-6, 36525);
  check_ra(ra);
  check_dec(dec);
  check_between("source_fraction", source_fraction, 1e-6, 1);
  check_between("visible_fraction", visible_fraction, 0.01, 1);
  check_between("f0", f0, 1e-4, 1e4);
  check_between("f1", f1, -1e-6, 1e-6);
  if (pb && a1) {
    check_orbit(*pb, *a1);
  } else if (pb || a1 || tasc) {
    throw InputError("an orbit needs both `pb` and `a1`");
  }
  profile_named("profile", profile);
  check_between("pulsed_fraction", pulsed_fraction, 0, 1);
}

Simulated simulate(const SimulateRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.check();
  const TimingModel model = true_model(request);
  Simulation simulation{request.seed,
                        request.photons,
                        request.start,
                        request.days,
                        {.ra_degrees = request.ra, .dec_degrees = request.dec},
                        request.source_fraction,
                        request.visible_fraction,
                        {}};
  if (!request.no_pulsar) {
    simulation.pulsars = {
        {model, profile_named("profile", request.profile), request.pulsed_fraction}};
  }
  const std::string par =
      (request.no_pulsar ? "# This pulsar is not in the photons.\n" : "") + format_par(model);
  if (!request.out) return {model, par, Photons{spinseek::simulate(simulation)}};

  const fs::path& out = *request.out;
  check_outputs({{out, kFitsEndings}, {par_beside(out)}});
  write_simulation(simulation, out);
  write_editable_file(par_beside(out), par);
  log::info("wrote {} to {}, and {} to {}", counted(simulation.photons, "photon"), out.string(),
            request.no_pulsar ? "a pulsar that is not in them" : "their pulsar",
            par_beside(out).string());
  return {model, par, std::nullopt};
}

std::string truth_json(const SimulateRequest& request, const TimingModel& model) {
  nlohmann::ordered_json json = {{"photons", request.photons},
                                 {"seed", request.seed},
                                 {"pulsar", !request.no_pulsar},
                                 {"ra", request.ra},
                                 {"dec", request.dec}};
  if (request.no_pulsar) return json.dump(2) + "\n";
  json.update({{"f0", request.f0}, {"f1", request.f1}, {"epoch", model.epoch.days()}});
  if (model.orbit && request.pb) {
    json.update({{"pb", *request.pb},
                 {"a1", model.orbit->a1_light_seconds},
                 {"tasc", model.orbit->epoch.days()}});
  }
  return json.dump(2) + "\n";
}

}  // namespace spinseek::api
