#include "app/fit/last_fit.h"

#include <set>

#include "app/fit/fit_checks.h"
#include "app/fit/spin_fraction.h"
#include "app/photons/statistics.h"
#include "app/timing/par_file.h"
#include "tests/support/scene.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

using testing::kArcsecond;
using testing::Scene;
using Keys = std::set<std::string>;

constexpr Parameters kBinary{300, -2e-15, 0, 0, 0.5, 3e-5, 0};
constexpr Parameters kYoung{11, -3e-12};

double h_of(const PhotonList& list, const TimingModel& model) {
  const Folded folded = fold(list, model);
  return h_test(folded.phase_turns, folded.weights).h;
}

PhotonList photons_of(Scene scene, const TimingModel& truth, Profile profile = Profile::narrow) {
  scene.observation.pulsars = {{truth, profile, 0.8}};
  return simulate(scene.observation);
}

LastFit fitted(const Scene& scene, const PhotonList& list, const Parameters& start) {
  const SearchPhotons source(list, scene.known(), scene.epoch);
  Box box{};
  box[kF1] = {2 * start[kF1], 0};
  return last_fit(fit_start(scene.model(start), box), {source.photons(), source.search()});
}

Keys free_in(const LastFit& fit) {
  Keys keys;
  for (const auto& [key, sigma] : fit.uncertainties) keys.insert(key);
  return keys;
}

// The par file alone must fold the original photons as well as the truth does.
void check_timed(const LastFit& fit, const PhotonList& list, const TimingModel& truth) {
  const double h = h_of(list, parse_par(format_fitted_par(fit)).model);
  CHECK(h > 0.95 * h_of(list, truth));
  CHECK(h == doctest::Approx(fit.h).epsilon(1e-3));
  CHECK(fit.connected == Connected::throughout);
  CHECK(fit.warnings.empty());
}

TEST_CASE("the last fit frees the terms that the photons call for, and no others") {
  Scene scene;
  scene.observation.position = {100, -50};
  TimingModel truth = scene.model(kBinary);
  Orbit orbit = truth.orbit.value_or(Orbit{});
  SkyPosition position = truth.position.value_or(SkyPosition{});
  Keys expected{"F0", "F1"};
  SUBCASE("none") {}
  SUBCASE("F2") {
    truth.spin.push_back(2e-23);
    expected.insert("F2");
  }
  SUBCASE("position") {
    add_angles(position, 0, 0.1 * kArcsecond);
    expected.insert({"RAJ", "DECJ"});
  }
  SUBCASE("proper motion") {
    position.pm_ra_mas_per_year = 100;
    expected.insert({"RAJ", "DECJ", "PMRA", "PMDEC"});
  }
  SUBCASE("eccentricity") {
    orbit.eps1 = 8e-4;
    expected.insert({"EPS1", "EPS2"});
  }
  SUBCASE("drift of the period") {
    orbit.frequency.push_back(2e-19);
    expected.insert({"FB0", "TASC", "FB1"});
  }
  truth.orbit = orbit;
  truth.position = position;
  const PhotonList list = photons_of(scene, truth);
  const LastFit fit = fitted(scene, list, kBinary);
  CHECK((free_in(fit) == expected));
  CHECK(!fit.spin_noise);
  CHECK(!fit.orbit_noise);
  check_timed(fit, list, truth);
}

TEST_CASE("phase is connected across a glitch of any size, and through timing noise") {
  Scene scene;
  for (const double hertz : {5e-7, 3e-6, 1e-4}) {
    CAPTURE(hertz);
    ++scene.observation.seed;
    TimingModel truth = scene.model(kYoung);
    truth.glitches.push_back({Mjd{55650, 0}, {0, hertz, -5e-15}});
    truth.phase_waves.epoch = scene.epoch;
    truth.phase_waves.set_harmonic(1, 1.1e-7, 0.05, 0.02);
    const PhotonList list = photons_of(scene, truth);
    const LastFit fit = fitted(scene, list, kYoung);
    check_timed(fit, list, truth);
    REQUIRE(fit.model.glitches.size() == 1);
    CHECK(std::abs(fit.model.glitches[0].epoch.days() - 55650) < 25);
    CHECK(std::abs(fit.model.glitches[0].epoch.days() - 55650) < 4 * fit.glitch_sigma_days.at(0));
    CHECK(fit.glitch_sigma_days.at(0) < 25);
    CHECK(std::abs(fit.model.glitches[0].steps[1] - hertz) < 3 * fit.uncertainties.at("GLF0_1"));
  }
}

TEST_CASE("a stretch that is half a turn off does not pass for connected") {
  const Scene scene;
  const TimingModel truth = scene.model(kYoung);
  Folded folded = fold(photons_of(scene, truth), truth);
  const PulseTemplate pulse = fit_template(folded.phase_turns, folded.weights);
  CHECK_FALSE(has_unfolded_stretch(folded, pulse));
  const std::size_t count = folded.weights.size();
  for (std::size_t j = count / 2; j < count / 2 + count / 10; ++j) folded.phase_turns[j] += 0.5;
  CHECK(has_unfolded_stretch(folded, pulse));
}

TEST_CASE("phase is connected along a wandering orbit") {
  const Scene scene;
  TimingModel truth = scene.model(kBinary);
  Orbit orbit = truth.orbit.value_or(Orbit{});
  orbit.phase_waves.epoch = scene.epoch;
  orbit.phase_waves.set_harmonic(2, 6e-8, 8e-4, 4e-4);
  truth.orbit = orbit;
  const PhotonList list = photons_of(scene, truth);
  const LastFit fit = fitted(scene, list, kBinary);
  check_timed(fit, list, truth);
  CHECK(fit.orbit_noise);
  CHECK(!fit.spin_noise);
}

TEST_CASE("where phase is lost, START and FINISH say so") {
  const Scene scene;
  TimingModel truth = scene.model(kYoung);
  truth.glitches.push_back({Mjd{55700, 0}, {0, 0.01}});  // beyond any real one
  const LastFit fit = fitted(scene, photons_of(scene, truth), kYoung);
  CHECK(fit.connected == Connected::in_part);
  CHECK(fit.model.start.value_or(Mjd{}).day <= 55001);
  CHECK(std::abs(fit.model.finish.value_or(Mjd{}).day - 55700) < 20);
  CHECK(fit.warnings.size() == 1);
}

TEST_CASE("only a fraction that is the true spin has power in its other harmonics") {
  const Scene scene;
  const PhotonList list = photons_of(scene, scene.model(kYoung));
  const UnitPhotons photons(list, scene.known().position);
  for (const int n : {2, 3, 5}) {
    CHECK(spin_fraction(scene.model(kYoung), n, photons).h < 20);
    CHECK(spin_fraction(at_spin_ratio(scene.model(kYoung), n), n, photons).h > 100);
  }
}

TEST_CASE("two narrow peaks half a turn apart show by their heights, and only if those differ") {
  Scene scene;
  scene.observation.photons = 12000;
  scene.observation.source_fraction = 0.1;
  const TimingModel first = scene.model(kYoung);
  TimingModel second = first;
  second.glitches.push_back({Mjd{54000, 0}, {0.5}});
  const auto mean_h = [&](double first_share) {
    constexpr int kRuns = 10;
    double sum = 0;
    for (int seed = 1; seed <= kRuns; ++seed) {
      scene.observation.seed = seed;
      scene.observation.pulsars = {{first, Profile::narrow, first_share},
                                   {second, Profile::narrow, 1 - first_share}};
      const UnitPhotons photons(simulate(scene.observation), scene.known().position);
      sum += spin_fraction(at_spin_ratio(first, 2), 2, photons).h;
    }
    return sum / kRuns;
  };
  CHECK(mean_h(0.5) < 5);
  CHECK(mean_h(0.6) > 20);
}

TEST_CASE("a solution at twice the spin that slips by a turn still shows the slower spin") {
  Scene scene;
  const TimingModel steady = scene.model(kYoung);
  TimingModel slipping = steady;
  slipping.glitches.push_back({scene.epoch, {0.5}});
  for (int seed = 1; seed <= 5; ++seed) {
    scene.observation.seed = seed;
    const UnitPhotons photons(photons_of(scene, slipping), scene.known().position);
    const TimingModel twice = at_spin_ratio(steady, 2);
    CHECK(spin_fraction(twice, 2, photons).h < 25);
    CHECK(fraction_h_in_best_stretch(twice, 2, photons) > 50);
    CHECK(fraction_h_in_best_stretch(slipping, 2, photons) < 20);
  }
}

TEST_CASE("a fit at twice the spin is halved across a glitch") {
  const Scene scene;
  TimingModel truth = scene.model(kYoung);
  truth.glitches.push_back({Mjd{55650, 0}, {0.4, 3e-6}});
  const PhotonList list = photons_of(scene, truth);
  const UnitPhotons photons(list, scene.known().position);
  Box box{};
  box[kF1] = {4 * kYoung[kF1], 0};
  const FitStart start = fit_start(at_spin_ratio(scene.model(kYoung), 2), box);
  const LastFit twice = last_fit(start, photons);
  const TimingModel halved = spin_fraction(twice.model, 2, photons).model;
  check_timed(fit_at_other_spin(start, twice, halved, photons), list, truth);
}

TEST_CASE("uncertainties match the scatter of the fits") {
  constexpr int kRuns = 40;
  Scene scene;
  scene.observation.photons = 400;
  const Parameters at{300, -2e-15};
  double squares = 0;
  for (int seed = 1; seed <= kRuns; ++seed) {
    scene.observation.seed = seed;
    const LastFit fit = fitted(scene, photons_of(scene, scene.model(at)), at);
    squares += std::pow((fit.model.spin[0] - at[kF0]) / fit.uncertainties.at("F0"), 2) +
               std::pow((fit.model.spin[1] - at[kF1]) / fit.uncertainties.at("F1"), 2);
  }
  const double scatter = std::sqrt(squares / (2 * kRuns));
  CHECK(scatter > 0.8);
  CHECK(scatter < 1.25);
}

}  // namespace
}  // namespace spinseek
