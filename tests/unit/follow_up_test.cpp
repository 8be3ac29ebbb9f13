// Planned units through the follow-up and the merge, on the CPU.
#include <algorithm>

#include "app/follow_up/sidebands.h"
#include "app/follow_up/spins.h"
#include "app/merge/merger.h"
#include "tests/support/testing.h"
#include "tests/support/units.h"

namespace spinseek {
namespace {

using testing::crunched;
using testing::kArcsecond;
using testing::Scene;

std::vector<Candidate> significant_in(const Scene& scene) {
  const Plan plan = scene.plan();
  Merger merger;
  for (u32 i = 0; i < plan.search().unit_count; ++i) merger.add(crunched(plan.unit(i)), "");
  std::vector<Candidate> candidates = merger.findings().candidates;
  std::erase_if(candidates, [](const Candidate& some) { return !some.significant; });
  return candidates;
}

TEST_CASE("a binary is refined in all seven parameters") {
  const Parameters truth{250.0012345,  -4e-15, 8 * kArcsecond, -5 * kArcsecond, 0.05031,
                         5e-5 + 1e-11, 21};
  Scene scene;
  scene.observation.position = {100, -50};
  scene.observation.photons = 700;
  scene.observation.pulsars = {{scene.model(truth), Profile::double_peak, 1}};
  scene[kF0] = {250, 250.002};
  scene[kF1] = {-1e-14, 0};
  scene.set_sky_radius(15 * kArcsecond);
  scene[kA1] = {0.05, 0.051};
  scene[kFb] = {5e-5, 5e-5 + 3e-11};
  scene[kTasc] = {0, 50};
  scene.request.followed = 4;
  const Parameters found = crunched(scene.plan().unit(0)).solutions.at(0).at;
  const Parameters tolerance{2e-10, 2e-17, 0.02 * kArcsecond, 0.02 * kArcsecond, 5e-5, 6e-12, 3};
  for (std::size_t i = 0; i <= kTasc; ++i) {
    CAPTURE(i);
    CHECK(std::abs(found[i] - truth[i]) < tolerance[i]);
  }
}

TEST_CASE("the true spin is reported from any harmonic, even outside the range") {
  Scene scene;
  scene.request.harmonics = {1};
  scene.observation.pulsars = {{scene.model({10.01, -1e-14}), Profile::narrow, 0.9}};
  for (const double harmonic : {1, 2, 3}) {
    scene[kF0] = Range{10, 10.02}.times(harmonic);
    scene[kF1] = {-4e-14, 0};
    const auto found = significant_in(scene);
    REQUIRE(found.size() == 1);
    CHECK(std::abs(found[0].spin[kF0] - 10.01) < 1e-9);
  }
}

TEST_CASE("a peak on a sideband of the spacecraft's orbit or the pulsar's leads to the pulsar") {
  const Parameters truth{250.001, 0, 0, 0, 0.05, 4e-5, 0};
  Scene scene;
  scene.observation.visible_fraction = 0.4;
  scene.observation.pulsars = {{scene.model(truth), Profile::sinusoid, 1}};
  scene.request.harmonics = {1};
  scene[kF0] = {250, 250.002};
  scene[kA1] = {0.048, 0.052};
  scene[kFb] = {4e-5, 4e-5};
  scene[kTasc] = {-100, 100};
  Parameters sideband = truth;
  SUBCASE("the spacecraft's") { sideband[kF0] += 1 / (95.5 * 60); }
  SUBCASE("the pulsar's") {
    sideband[kF0] -= truth[kFb];
    sideband[kA1] += 1.84 / (kRadiansPerTurn * truth[kF0]);
  }
  const WorkUnit unit = scene.plan().unit(0);
  const follow::PreparedUnit prepared = prepare(unit);
  const follow::Sidebands sidebands(prepared, 8 * unit.workload.window, kParameterCount, [] {});
  const follow::Point better =
      sidebands
          .better_place(follow::point_of(sideband), follow::signal_ranges(sideband, unit.search))
          .value_or(follow::Point{});
  CHECK(std::abs(better[kF0] - truth[kF0]) < 1e-7);
}

TEST_CASE("values that were fixed stay fixed") {
  Scene scene;
  scene.observation.pulsars = {{scene.model({10.01, -1e-13}), Profile::double_peak, 0.9}};
  scene[kF0] = {10, 10.02};
  scene[kF1] = {-1.0001e-13, -1.0001e-13};
  SUBCASE("f1") {}
  SUBCASE("f0 too") { scene[kF0] = {10.01, 10.01}; }
  const auto found = significant_in(scene);
  REQUIRE(found.size() == 1);
  CHECK(found[0].spin[kF1] == scene[kF1].low);
  CHECK(std::abs(found[0].spin[kF0] - 10.01) <= (scene[kF0].fixed() ? 0 : 1e-9));
  CHECK(found[0].spin[kEast] == 0);
}

TEST_CASE("a bright pulsar with harmonics and sidebands is one candidate, and hides no other") {
  Scene scene;
  scene.observation = {.photons = 4000,
                       .span_days = 200,
                       .source_fraction = 1,
                       .visible_fraction = 0.3,
                       .pulsars = {}};
  scene.epoch = {55100, 0};
  scene.observation.pulsars = {{scene.model({0.31, -2e-13}), Profile::narrow, 0.75},
                               {scene.model({1.4321, -6e-13}), Profile::narrow, 0.22}};
  scene[kF0] = {0, 2};
  scene[kF1] = {-1e-12, 0};
  scene.depth.window = 0x1p17;
  scene.request.least_units = 3;
  const auto found = significant_in(scene);
  REQUIRE(found.size() == 2);
  CHECK(std::abs(found[0].spin[kF0] - 0.31) < 1e-8);
  CHECK(std::abs(found[1].spin[kF0] - 1.4321) < 1e-8);
}

TEST_CASE("a ghost of zero frequency is in the result but is no candidate") {
  Scene scene;
  scene.request.harmonics = {1};
  scene.depth.transform_size = 1 << 15;
  scene.observation.photons = 8000;
  scene[kF0] = {0.02, 0.13};  // in a band 0.125 Hz wide
  scene.depth.band_fraction = 1;
  scene.depth.oversample = 1;
  const Result result = crunched(scene.plan().unit(0));
  const Peak binning_alias = std::ranges::max(result.listed, {}, &Peak::binned_s);
  CHECK(binning_alias.binned_s > 30);
  Merger merger;
  merger.add(result, "");
  for (const Candidate& candidate : merger.findings().candidates) {
    CHECK(std::abs(candidate.signal.at[kF0] - 0.125) > 1e-5);
    CHECK_FALSE(candidate.significant);
  }
}

TEST_CASE("a known eccentric orbit is taken out") {
  Scene scene;
  Orbit orbit = circular_orbit(3, 5, {55400, 0});
  orbit.model = OrbitModel::dd;
  orbit.eccentricity = 0.4;
  orbit.omega_radians = 1;
  scene.known_orbit = orbit;
  Parameters truth{300.001, 0};
  BankOrbit{3, 5, orbit.ascending_node()}.put(truth, scene.epoch);
  for (const Parameter i : {kA1, kFb, kTasc}) scene[i] = {truth[i], truth[i]};
  scene[kF0] = {300, 300.01};
  scene.observation.pulsars = {{scene.model(truth), Profile::narrow, 1}};
  const auto found = significant_in(scene);
  REQUIRE(found.size() == 1);
  CHECK(std::abs(found[0].spin[kF0] - 300.001) < 1e-9);
  CHECK(found[0].h.value_or(0) > 4000);
}

}  // namespace
}  // namespace spinseek
