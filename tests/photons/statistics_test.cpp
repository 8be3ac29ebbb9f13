#include "app/photons/statistics.h"

#include <algorithm>

#include "app/photons/pair_budget.h"
#include "app/photons/simulation.h"
#include "base/error.h"
#include "tests/support/plain_s.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

constexpr double kWindow = 262144;

TimingModel pulsar_at(double f0) {
  TimingModel model;
  model.epoch = {55050, 0};
  model.spin = {f0, -1e-13};
  model.orbit = circular_orbit(0.1, 0.5, {55010, 0});
  return model;
}

Simulation short_run(std::size_t photons, std::vector<SimulatedPulsar> pulsars) {
  return {.photons = photons, .span_days = 100, .pulsars = std::move(pulsars)};
}

Semicoherent s_of(const Folded& folded, int harmonic) {
  return semicoherent(folded.emitted_seconds, folded.phase_turns, folded.weights, kWindow,
                      harmonic);
}

double h_of(const PhotonList& list, const TimingModel& model) {
  const Folded folded = fold(list, model);
  return h_test(folded.phase_turns, folded.weights).h;
}

TEST_CASE("S is the tapered sum over pairs, also where photons are so dense as to be grouped") {
  const Folded folded = fold(simulate(short_run(2000, {{pulsar_at(300)}})), pulsar_at(300));
  for (const double window : {1e4, kWindow, 1e7, 1e30}) {
    for (const int harmonic : {1, 2}) {
      const Semicoherent found = semicoherent(folded.emitted_seconds, folded.phase_turns,
                                              folded.weights, window, harmonic);
      const Semicoherent plain =
          testing::plain_s(folded.emitted_seconds, folded.phase_turns, folded.weights, window,
                           harmonic, testing::screen_taper);
      CHECK(found.pairs == plain.pairs);
      CHECK(std::abs(found.s - plain.s) < 0.02);
    }
  }
  CHECK(semicoherent({}, {}, {}, kWindow, 1).s == 0);
}

TEST_CASE("H has its closed form for photons at one phase, or at two opposite ones") {
  const std::vector<double> weights(10, 0.3);
  const HTest spike = h_test(std::vector(10, 0.7), weights);
  CHECK(spike.harmonics == 20);
  CHECK(spike.h == doctest::Approx(2 * 10 * 20 - 4 * 19));
  const std::vector<double> opposite = {0, 0.5, 0, 0.5, 0, 0.5, 0, 0.5, 0, 0.5};
  CHECK(h_test(opposite, weights).h == doctest::Approx(2 * 10 * 10 - 4 * 19));
}

TEST_CASE("a simulated pulsar has the S that its profile and weights predict") {
  for (const Profile profile : {Profile::sinusoid, Profile::narrow, Profile::double_peak}) {
    const PhotonList list = simulate(short_run(40000, {{pulsar_at(300), profile, 0.7}}));
    const Folded folded = fold(list, pulsar_at(300));
    for (const int harmonic : {1, 2}) {
      const double power = std::pow(0.7 * harmonic_amplitude(profile, harmonic), 2);
      // A pair adds its weight u times w_j w_k power, so S = power sqrt(2) sum(u w_j w_k) / |u|.
      // With lags spread evenly, the taper's mean is 16/35 and that of its square 1024/3003.
      const double untapered = std::sqrt(2) * power * census(list, 2 * kWindow).strength;
      const double expected = untapered * 16 / 35 / std::sqrt(1024.0 / 3003);
      CHECK(std::abs(s_of(folded, harmonic).s - expected) < 4 + 0.15 * expected);
    }
  }
}

TEST_CASE("in noise S has mean 0 and variance 1") {
  const PhotonList noise = simulate(short_run(1500, {}));
  TimingModel model;
  double sum = 0;
  double squares = 0;
  constexpr int kTrials = 300;
  for (int trial = 0; trial < kTrials; ++trial) {
    model.spin = {10 + 0.37 * trial};
    const double s = s_of(fold(noise, model), 1).s;
    sum += s;
    squares += s * s;
  }
  CHECK(std::abs(sum / kTrials) < 0.25);
  CHECK(std::abs(squares / kTrials - 1) < 0.3);
}

TEST_CASE("one list can hold two pulsars, and a seed fixes it") {
  Simulation both = short_run(
      3000, {{pulsar_at(300), Profile::narrow, 0.5}, {pulsar_at(7), Profile::double_peak, 0.5}});
  const PhotonList list = simulate(both);
  CHECK(h_of(list, pulsar_at(300)) > 200);
  CHECK(h_of(list, pulsar_at(7)) > 100);
  CHECK(h_of(list, pulsar_at(41)) < 25);
  CHECK(simulate(both).last() == list.last());
  ++both.seed;
  CHECK(simulate(both).last() != list.last());
  both.pulsars[0].pulsed_fraction = 0.6;
  CHECK_THROWS_AS(simulate(both), InputError);
}

TEST_CASE("the pair budget keeps the most photons that fit, and knows what it cost") {
  const PhotonList list = simulate(short_run(20000, {{pulsar_at(300)}}));
  const Semicoherent whole = s_of(fold(list, pulsar_at(300)), 1);
  CHECK(keep_best(list, kWindow, UINT64_MAX).dropped == 0);
  CHECK(keep_best(list, kWindow, UINT64_MAX, 77).list.photons.size() == 77);

  for (const std::uint64_t budget : {0, 1000, 30000, 1000000}) {
    const BestPhotons best = keep_best(list, kWindow, budget);
    const std::size_t kept = best.list.photons.size();
    CHECK(best.after.pairs <= budget);
    CHECK(keep_best(list, kWindow, UINT64_MAX, kept + 1).after.pairs > budget);
    std::vector<double> weights = weights_of(list);
    std::sort(weights.rbegin(), weights.rend());
    const std::vector<double> kept_weights = weights_of(best.list);
    CHECK(*std::min_element(kept_weights.begin(), kept_weights.end()) == weights[kept - 1]);
    CHECK(std::abs(s_of(fold(best.list, pulsar_at(300)), 1).s / whole.s - best.sensitivity()) <
          0.03);
  }
}

TEST_CASE("equal weights are thinned evenly") {
  Simulation unweighted = short_run(10000, {});
  unweighted.source_fraction = 1;
  const BestPhotons best = keep_best(simulate(unweighted), kWindow, UINT64_MAX, 1000);
  CHECK(std::abs(best.list.photons[500].detection.time.days() - 55050) < 2);
  CHECK(std::abs(best.sensitivity() - 0.1) < 0.005);
}

}  // namespace
}  // namespace spinseek
