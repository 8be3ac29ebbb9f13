#include "app/api/inject.h"

#include <algorithm>

#include "app/api/simulate.h"
#include "app/plan/tuning.h"
#include "app/request/target.h"
#include "app/run/local_run.h"
#include "app/verdict/injection.h"
#include "base/checks.h"

namespace spinseek::api {
namespace {

const char* values_field(const InjectRequest& request) {
  return request.pulsed_fractions ? "pulsed_fractions" : "levels";
}

double stated_for(Profile profile, const Sensitivity& stated) {
  if (profile == Profile::narrow) return stated.narrow;
  return profile == Profile::sinusoid ? stated.sinusoid : stated.double_peak;
}

// With nothing counted yet.
std::vector<Injections> cases_of(const InjectRequest& request, const Sensitivity& sensitivity) {
  std::vector<Injections> cases;
  for (const double value : request.pulsed_fractions.value_or(request.levels)) {
    if (value == 0) {
      cases.push_back({"noise"});
      continue;
    }
    for (const std::string& name : request.profiles) {
      const double stated = stated_for(profile_named("profiles", name), sensitivity);
      const double fraction = value * (request.pulsed_fractions ? 1 : stated);
      if (fraction > 1) {
        throw InputError("`{}`: {} makes a pulsed fraction of {:.2f} for '{}'; it cannot be over 1",
                         values_field(request), value, fraction, name);
      }
      cases.push_back({name, fraction, stated});
    }
  }
  if (cases.empty()) {
    throw InputError("`{}` and `profiles`: each needs at least one value", values_field(request));
  }
  return cases;
}

void run_case(const InjectRequest& request, const InjectionSetup& setup, LocalRun& local,
              Injections& row) {
  const Profile profile =
      row.profile == "noise" ? Profile::narrow : profile_named("profiles", row.profile);
  const double cpu_before = local.usage().cpu;
  for (; row.runs < request.runs; ++row.runs) {
    const InjectionOutcome outcome =
        spinseek::inject(setup, profile, row.pulsed_fraction, request.seed + row.runs,
                         [&](const WorkUnit& unit) { return local.run(unit).result; });
    row.found += outcome.found ? 1 : 0;
    row.right_spin += outcome.right_spin ? 1 : 0;
    row.false_alarms += outcome.false_alarms > 0 ? 1 : 0;
    row.least_log10_false_alarm = std::min(row.least_log10_false_alarm, outcome.log10_false_alarm);
  }
  row.cpu_seconds = (local.usage().cpu - cpu_before) / request.runs;
}

}  // namespace

void InjectRequest::check() const {
  for (const double value : pulsed_fractions.value_or(levels))
    check_between(values_field(*this), value, 0, 100);
  check_between("runs", runs, 1, 1'000'000);
  check_between("photons", photons, 10, 10'000'000);
  check_between("days", days, 1e-3, 15000);
  check_between("source_fraction", source_fraction, 1e-6, 1);
  check_between("visible_fraction", visible_fraction, 0.01, 1);
  if (box.has_regions()) throw InputError("`f0` is required");
  box.check();
  run.check();
}

std::vector<Injections> inject(const InjectRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.check();
  const TimingModel known = known_before(request.box);
  const Simulation observation{.seed = request.seed,
                               .photons = static_cast<std::size_t>(request.photons),
                               .span_days = request.days,
                               .position = known.position.value_or(Simulation{}.position),
                               .source_fraction = request.source_fraction,
                               .visible_fraction = request.visible_fraction,
                               .pulsars = {}};
  const PhotonList noise = spinseek::simulate(observation);
  const Target target = target_of(request.box, known, noise, LeftOut{}, UnsteadyTerms::left_out);
  if (request.box.braking_index || request.box.gaussians.braking_index)
    throw InputError("`braking_index`: pulsars are injected all over a box, so give `f2`");
  if (target.request.bank_file || target.request.max_companion_solar_masses) {
    throw InputError(
        "pulsars are injected all over a box, so `bank` and `max_companion_mass` do not apply");
  }
  const SearchPhotons source(noise, target.known, target.epoch);
  const Tuner tuner(source, target.request, request.box.depth);
  const InjectionSetup setup{observation, target.known, target.epoch, target.request,
                             tuner.default_depth()};
  const Plan plan = tuner.plan(setup.depth);
  std::vector<Injections> rows = cases_of(request, plan.search().summary.steady_sensitivity);

  LocalRun local(request.run, observer);
  local.expect(rows.size() * request.runs * plan.search().unit_count);
  for (Injections& row : rows) run_case(request, setup, local, row);
  return rows;
}

}  // namespace spinseek::api
