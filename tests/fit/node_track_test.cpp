#include "app/fit/node_track.h"

#include <cmath>

#include "app/fit/last_fit.h"
#include "app/photons/statistics.h"
#include "tests/support/scene.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

// The node's quartic adds up to 50 radians to the pulse's phase, and the start knows none of it.
struct WanderScene {
  static constexpr Parameters kSteady{400, -2e-15, 0, 0, 0.8, 5e-5, 0};

  WanderScene(double pulsed_fraction, u64 seed) {
    const double half_span = scene.observation.span_days * kSecondsPerDay / 2;
    const double orbits = 50 / (kRadiansPerTurn * kRadiansPerTurn * kSteady[kF0] * kSteady[kA1]);
    add_orbits(truth.orbit.value(), scene.epoch,
               {0, 0, -2 * orbits / std::pow(half_span, 2), 3 * orbits / std::pow(half_span, 3),
                12 * orbits / std::pow(half_span, 4)});
    scene.observation.seed = seed;
    scene.observation.pulsars = {{truth, Profile::narrow, pulsed_fraction}};
    const SearchPhotons source = scene.source();
    photons.emplace(source.photons(), source.search());
    Box box{};
    box[kF1] = {-1e-14, 0};
    box[kA1] = {0.7, 0.9};
    box[kFb] = {4.9999e-5, 5.0001e-5};
    box[kTasc] = {-100, 100};
    start = fit_start(scene.model(kSteady), box);
  }

  double h_of(const TimingModel& model) const {
    const Folded folded = photons.value().fold(model);
    return h_test(folded.phase_turns, folded.weights).h;
  }

  testing::Scene scene;
  TimingModel truth = scene.model(kSteady);
  std::optional<UnitPhotons> photons;
  FitStart start;
};

TEST_CASE("a wandering node's track leads the fit to the whole pulse") {
  for (const u64 seed : {1, 2, 3}) {
    const WanderScene wandering(0.7, seed);
    const double true_h = wandering.h_of(wandering.truth);
    REQUIRE(wandering.h_of(wandering.start.guess) < 0.2 * true_h);
    const UnitPhotons& photons = wandering.photons.value();
    CHECK(last_fit(along_node_track(wandering.start, photons, 0).value(), photons).h >
          0.8 * true_h);
    CHECK_FALSE(along_node_track(wandering.start, photons, 2 * true_h));
  }
}

TEST_CASE("noise has no track") {
  for (u64 seed = 1; seed <= 10; ++seed) {
    const WanderScene noise(0, seed);
    CHECK_FALSE(along_node_track(noise.start, noise.photons.value(), 0));
  }
}

}  // namespace
}  // namespace spinseek
