// Whether banks cover their boxes, measured on phases from the timing model and not on the metric.
#include <algorithm>
#include <utility>

#include "app/space/bank.h"
#include "app/verdict/injection.h"
#include "kernels/backend/units.h"
#include "tests/support/plain_s.h"
#include "tests/support/scene.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

using testing::kArcsecond;
using testing::Scene;

constexpr int kPoints = 1000;

std::vector<Parameters> trials_of(const Plan& plan) {
  std::vector<Parameters> trials;
  const WorkUnit unit = plan.unit(0);
  REQUIRE(unit.workload.bands.size() == 1);
  const Band& band = unit.workload.bands[0];
  for (u32 number = 0; number < band.templates.size(); ++number) {
    const std::optional<Template> where = band.templates.find(number);
    for (u32 i = 0; where && i < band.f1_count; ++i) {
      trials.push_back(
          to_parameters(0, band.f1_first + band.f1_step * i, *where, plan.search().box));
    }
  }
  return trials;
}

double mismatch_of(const Matrix& g, const Parameters& trial, const Parameters& truth) {
  double mismatch = 0;
  for (std::size_t a = kF1; a < kParameterCount; ++a) {
    for (std::size_t b = kF1; b < kParameterCount; ++b) {
      mismatch += g(a, b) * (trial[a] - truth[a]) * (trial[b] - truth[b]);
    }
  }
  return mismatch;
}

// The metric only picks the trial, and the frequency at which it sees the signal best.
Parameters nearest_trial(const std::vector<Parameters>& trials, const Parameters& truth,
                         const PairSample& sample) {
  const Matrix full = sample.metric(truth);
  const Matrix g = with_best_frequency(full);
  Parameters best{};
  double least = 1e300;
  for (Parameters trial : trials) {
    if (truth[kFb] > 0) {
      trial[kTasc] += std::round((truth[kTasc] - trial[kTasc]) * trial[kFb]) / trial[kFb];
    }
    const double mismatch = mismatch_of(g, trial, truth);
    if (mismatch < least) std::tie(least, best) = std::tuple(mismatch, trial);
  }
  best[kF0] = truth[kF0];
  for (std::size_t a = kF1; a < kParameterCount; ++a) {
    best[kF0] -= full(kF0, a) / full(kF0, kF0) * (best[a] - truth[a]);
  }
  return best;
}

void check_coverage(Scene scene) {
  scene.request.harmonics = {1};
  scene[kF0] = {400, 400.01};
  scene.observation.photons = 600;
  const PhotonList list = simulate(scene.observation);
  const SearchPhotons source(list, scene.known(), scene.epoch);
  const std::vector<Parameters> trials = trials_of({source, scene.request, scene.depth});
  const PairSample sample(source.photons(), to_ticks(scene.depth.window), 512);

  std::vector<double> seconds;
  std::vector<double> squared_weights;
  for (const Photon& photon : source.photons()) {
    seconds.push_back(to_seconds(photon.arrival));
    squared_weights.push_back(std::pow(photon.weight / double{SS_MAX_WEIGHT}, 2));
  }
  const auto s_with = [&](const std::vector<double>& errors) {
    return testing::plain_s(seconds, errors, squared_weights, scene.depth.window, 1,
                            testing::screen_taper)
        .s;
  };
  const double perfect = s_with(std::vector<double>(seconds.size()));

  std::vector<double> mismatches;
  for (u64 seed = 0; mismatches.size() < kPoints; ++seed) {
    const Parameters truth = random_place(scene.request.box, seed, scene.request.priors);
    const auto mass = scene.request.max_companion_solar_masses;
    if (mass && truth[kA1] > largest_axis(*mass, truth[kFb])) continue;
    const FollowPoint trial = to_follow_point(nearest_trial(trials, truth, sample));
    std::vector<double> errors = fold(list, scene.model(truth)).phase_turns;
    for (std::size_t j = 0; j < errors.size(); ++j) {
      errors[j] -= signed_turns(spin_phase(emission_time(source.photons()[j], trial.where), trial));
    }
    mismatches.push_back(1 - s_with(errors) / perfect);
  }
  std::sort(mismatches.begin(), mismatches.end());
  const double stated = scene.depth.mismatch;
  const auto covered =
      std::lower_bound(mismatches.begin(), mismatches.end(), stated) - mismatches.begin();
  MESSAGE(trials.size(), " trials cover ", covered, " of ", kPoints, "; the median mismatch is ",
          mismatches[kPoints / 2], " for a stated ", stated);
  CHECK(covered >= kPoints * 9 / 10);
  CHECK(mismatches[kPoints / 2] > stated / 10);  // or the bank wastes time
}

TEST_CASE("a circle of sky, with the epoch far from the photons") {
  Scene scene;
  scene.epoch = {52000, 0};
  scene[kF1] = {-1e-13, 0};
  scene.set_sky_radius(100 * kArcsecond);
  SUBCASE("near the ecliptic") { check_coverage(scene); }
  SUBCASE("near its pole") {
    scene.observation.position = {275, 62};
    scene.depth.mismatch = 0.15;
    check_coverage(scene);
  }
  SUBCASE("in three months of photons") {
    scene.observation.span_days = 90;
    scene[kF1] = {-1e-12, 0};
    check_coverage(scene);
  }
}

TEST_CASE("a box of short orbits, with the node years from the photons") {
  Scene scene;
  scene[kF1] = {-3e-14, 0};
  scene[kA1] = {0.1, 0.1015};
  scene[kFb] = {5e-5, 5e-5 + 6e-11};
  scene[kTasc] = {-2e8, -2e8 + 60};
  SUBCASE("at one position") { check_coverage(scene); }
  SUBCASE("with a circle of sky") {
    scene.set_sky_radius(30 * kArcsecond);
    check_coverage(scene);
  }
}

// Places in the outer tenth of the priors, where the cuts take templates away.
void check_rim(Scene scene) {
  scene.request.harmonics = {1};
  scene[kF0] = {400, 400.01};
  scene.observation.photons = 600;
  const SearchPhotons source = scene.source();
  const std::vector<Parameters> cut = trials_of({source, scene.request, scene.depth});
  const SearchPriors priors = std::exchange(scene.request.priors, {});
  const std::vector<Parameters> whole = trials_of({source, scene.request, scene.depth});
  const PairSample sample(source.photons(), to_ticks(scene.depth.window), 512);

  SearchPriors inner = priors;
  inner.ellipse.major *= 0.9;
  inner.ellipse.minor *= 0.9;
  for (double& radius : inner.orbits.radii) radius *= 0.9;
  int covered = 0;
  for (u64 seed = 0, tried = 0; tried < kPoints; ++seed) {
    const Parameters truth = random_place(scene.request.box, seed, priors);
    if (inner.hold(truth)) continue;
    ++tried;
    const Parameters trial = nearest_trial(cut, truth, sample);
    if (mismatch_of(with_best_frequency(sample.metric(truth)), trial, truth) <=
        scene.depth.mismatch) {
      ++covered;
    }
  }
  MESSAGE(cut.size(), " trials in place of ", whole.size(), " cover ", covered, " on the rim");
  CHECK(covered >= kPoints * 98 / 100);
  CHECK(cut.size() < whole.size() * 9 / 10);
}

TEST_CASE("an ellipse of sky") {
  Scene scene;
  scene[kF1] = {-2e-14, 0};
  scene.set_sky_radius(500 * kArcsecond);
  SkyEllipse& ellipse = scene.request.priors.ellipse;
  SUBCASE("near the ecliptic") { ellipse = {500, 200, 20}; }
  SUBCASE("thin and slanted, near its pole") {
    scene.observation.position = {275, 62};
    ellipse = {500, 40, -50};
  }
  check_coverage(scene);
  check_rim(scene);
}

TEST_CASE("an ellipsoid of orbits") {
  Scene scene;
  double node = 0;
  SUBCASE("with the node among the photons") { node = -3e6; }
  SUBCASE("with the node years from them") { node = -1e8; }
  const OrbitEllipsoid orbits{{0.1, 2e4, node}, {0.003, 0.03, 100}};
  scene.request.priors.orbits = orbits;
  scene[kA1] = {0.097, 0.103};
  scene[kFb] = {1 / (2e4 + 0.03), 1 / (2e4 - 0.03)};
  scene[kTasc] = {node - 100, node + 100};
  check_coverage(scene);
  check_rim(scene);
}

TEST_CASE("an ellipse's angle runs from north toward east") {
  const SearchPriors priors{.ellipse = {100, 10, 30}};
  const auto holds = [&](double east, double north) {
    return priors.hold({0, 0, east * kArcsecond, north * kArcsecond});
  };
  CHECK(holds(49, 85));
  CHECK(!holds(51, 88));
  CHECK(!holds(-49, 85));
  CHECK(!holds(85, 49));
  CHECK(holds(8.5, -4.9));
  CHECK(!holds(8.8, -5.1));
}

TEST_CASE("a least age narrows each band's f1, and leaves none of the older pulsars out") {
  Scene scene;
  scene[kF0] = {5, 40};
  scene[kF1] = {-40 / (2 * 3e4 * kSecondsPerYear), 0};
  scene.depth.transform_size = 1 << 20;
  const double whole = scene.plan().search().summary.cells;
  scene.request.priors.least_age_years = 3e4;
  const Plan plan = scene.plan();
  CHECK(plan.search().summary.cells < 0.6 * whole);

  for (u64 seed = 0; seed < kPoints; ++seed) {
    const double spin = random_place(scene.request.box, seed)[kF0];
    const double hertz = spin * static_cast<double>(1 + seed % 2);
    const double f1 = -hertz / (2 * 3e4 * kSecondsPerYear);
    CHECK(std::ranges::any_of(plan.layout().bands, [&](const PlannedBand& planned) {
      const Band& band = planned.band;
      return hertz <= planned.top_hertz + 1e-5 &&
             hertz >= planned.top_hertz - planned.cells() * to_hertz(plan.layout().step) &&
             f1 >= to_hertz_per_second(band.f1_first - band.f1_step / 2) - 1e-20;
    }));
  }
}

TEST_CASE("any node, and any axis up to a companion's mass") {
  Scene scene;
  scene[kA1] = {0, 0.01};
  scene[kFb] = {1e-4, 1e-4 + 1e-9};
  scene[kTasc] = {0, 1e4};
  scene.request.max_companion_solar_masses = 0.002;
  check_coverage(scene);
}

TEST_CASE("orbits that are longer than the window") {
  Scene scene;
  scene[kA1] = {10, 10.05};
  scene[kFb] = {2e-7, 2e-7 + 5e-12};
  scene[kTasc] = {0, 2000};
  check_coverage(scene);
}

TEST_CASE("a bank of over a billion orbits is made a template at a time") {
  Scene scene;
  scene[kF0] = {600, 601};
  scene[kA1] = {0.1, 0.3};
  scene[kFb] = {5e-5, 5.002e-5};
  scene[kTasc] = {0, 2e4};
  const Plan plan = scene.plan();
  CHECK(plan.layout().bands.back().templates() > 1e9);
  const WorkUnit last = plan.unit(plan.search().unit_count - 1);
  CHECK(last.workload.trials() > 1000);
}

}  // namespace
}  // namespace spinseek
