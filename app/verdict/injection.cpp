#include "app/verdict/injection.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "app/fit/solution.h"
#include "base/error.h"
#include "base/log.h"

namespace spinseek {

Parameters random_place(const Box& box, u64 seed, const SearchPriors& priors, Range eccentricity) {
  std::mt19937_64 engine(~seed);  // not the stream that the photons come from
  Parameters at{};
  for (int tries = 0; tries < 1 << 20; ++tries) {
    for (std::size_t i = 0; i < at.size(); ++i) {
      at[i] = box[i].low + box[i].width() * (static_cast<double>(engine() >> 11) * 0x1p-53);
    }
    if (std::hypot(at[kEast], at[kNorth]) <= box[kEast].high && priors.hold(at) &&
        (eccentricity.fixed() || eccentricity.holds(std::hypot(at[kEps1], at[kEps2]))))
      return at;
  }
  throw InputError("the priors leave next to nothing of the box");
}

InjectionOutcome inject(const InjectionSetup& setup, Profile profile, double pulsed_fraction,
                        u64 seed, const Cruncher& crunch_unit) {
  const Parameters truth = random_place(setup.request.box, seed, setup.request.priors,
                                        setup.request.eccentricity.value_or(Range{}));
  Simulation simulation = setup.observation;
  simulation.seed = seed;
  if (pulsed_fraction > 0) {
    const SearchInfo centre = search_about(setup.known, setup.epoch);
    simulation.pulsars = {{model_of(truth, centre, setup.known), profile, pulsed_fraction}};
  }
  const Plan plan(SearchPhotons(simulate(simulation), setup.known, setup.epoch), setup.request,
                  setup.depth);
  Merger merger;
  for (u32 number = 0; number < plan.search().unit_count; ++number) {
    merger.add(crunch_unit(plan.unit(number)), "an injection");
  }

  InjectionOutcome outcome;
  for (const Candidate& candidate : merger.findings().candidates) {
    outcome.log10_false_alarm = std::min(outcome.log10_false_alarm, candidate.log10_false_alarm);
    if (!candidate.significant) continue;
    const auto is_at = [&](double ratio) {
      return pulsed_fraction > 0 &&
             std::abs(candidate.spin[kF0] / ratio - truth[kF0]) < 1 / setup.depth.window;
    };
    if (std::ranges::any_of(std::array{1.0, 2.0, 3.0, 4.0, 0.5, 1.0 / 3}, is_at)) {
      outcome.found = true;
      outcome.right_spin = outcome.right_spin || is_at(1);
    } else {
      ++outcome.false_alarms;
      log::info("seed {}: a significant candidate at {:.7f} Hz, with {} injected", seed,
                candidate.spin[kF0],
                pulsed_fraction > 0 ? fmt::format("{:.7f} Hz", truth[kF0]) : "nothing");
    }
  }
  return outcome;
}

}  // namespace spinseek
