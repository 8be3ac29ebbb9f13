#include "app/fit/last_fit.h"

#include <set>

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

LastFit fitted(Scene scene, const TimingModel& truth, const Parameters& start) {
  scene.observation.pulsars = {{truth, Profile::narrow, 0.8}};
  const SearchPhotons source = scene.source();
  SearchInfo search = source.search();
  for (std::size_t i = 0; i < kParameterCount; ++i) search.box[i] = {start[i], start[i]};
  search.box[kF1] = {-1e-14, 0};
  return last_fit(scene.model(start), search.box, {source.photons(), search});
}

Keys free_in(const LastFit& fit) {
  Keys keys;
  for (const ParUncertainty& term : fit.uncertainties) keys.insert(term.key);
  return keys;
}

double sigma_of(const LastFit& fit, const std::string& key) {
  for (const ParUncertainty& term : fit.uncertainties) {
    if (term.key == key) return term.sigma;
  }
  return 0;
}

TEST_CASE("the last fit frees the terms that the photons call for, and no others") {
  Scene scene;
  scene.observation.position = {100, -50};
  TimingModel truth = scene.model(kBinary);
  Keys expected{"F0", "F1"};
  SUBCASE("none") {}
  SUBCASE("F2") {
    shift_term(truth, Term::f2, 2e-23);
    expected.insert("F2");
  }
  SUBCASE("position") {
    shift_term(truth, Term::north, 0.1 * kArcsecond);
    expected.insert({"RAJ", "DECJ"});
  }
  SUBCASE("proper motion") {
    shift_term(truth, Term::east_motion, 0.1 * kArcsecond / kSecondsPerYear);
    expected.insert({"RAJ", "DECJ", "PMRA", "PMDEC"});
  }
  SUBCASE("eccentricity") {
    shift_term(truth, Term::shape1, 8e-4);
    expected.insert({"A1", "PB", "TASC", "EPS1", "EPS2"});
  }
  SUBCASE("drift of the period") {
    shift_term(truth, Term::fb1, 2e-19);
    expected.insert({"A1", "FB0", "TASC", "FB1"});
  }
  const LastFit fit = fitted(scene, truth, kBinary);
  CHECK((free_in(fit) == expected));

  // The par file alone must fold the original photons as well as the truth does.
  scene.observation.pulsars = {{truth, Profile::narrow, 0.8}};
  const auto h_with = [list = simulate(scene.observation)](const TimingModel& model) {
    const Folded folded = fold(list, model);
    return h_test(folded.phase_turns, folded.weights).h;
  };
  const double h = h_with(parse_par(format_fitted_par(fit)).model);
  CHECK(h > h_with(truth) - 1);
  CHECK(h == doctest::Approx(fit.h).epsilon(1e-3));
}

TEST_CASE("uncertainties match the scatter of the fits") {
  constexpr int kRuns = 60;
  Scene scene;
  scene.observation.photons = 400;
  const Parameters at{300, -2e-15};
  double squares = 0;
  for (int seed = 1; seed <= kRuns; ++seed) {
    scene.observation.seed = seed;
    const LastFit fit = fitted(scene, scene.model(at), at);
    squares += std::pow((fit.model.spin[0] - at[kF0]) / sigma_of(fit, "F0"), 2) +
               std::pow((fit.model.spin[1] - at[kF1]) / sigma_of(fit, "F1"), 2);
  }
  const double scatter = std::sqrt(squares / (2 * kRuns));
  CHECK(scatter > 0.8);
  CHECK(scatter < 1.25);
}

}  // namespace
}  // namespace spinseek
