#include "app/fit/orbit_alias.h"

#include <random>

#include "app/fit/last_fit.h"
#include "tests/support/scene.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

struct AliasScene {
  static constexpr Parameters kTruth{300, -2e-15, 0, 0, 0.5, 3e-5, 0};

  explicit AliasScene(double pulsed_fraction) {
    scene.observation.pulsars = {{scene.model(kTruth), Profile::narrow, pulsed_fraction}};
    const SearchPhotons source(simulate(scene.observation), scene.known(), scene.epoch);
    photons.emplace(source.photons(), source.search());
    box[kF1] = {-1e-14, 0};
    box[kA1] = {0.4, 0.6};
    box[kFb] = {2.9999e-5, 3.0001e-5};
    box[kTasc] = {-100, 100};
  }

  std::optional<FitStart> moved_from(const Parameters& at) const {
    const FitStart start = fit_start(scene.model(at), box);
    return past_orbit_alias(start, start.guess, photons.value());
  }

  testing::Scene scene;
  std::optional<UnitPhotons> photons;
  Box box{};
};

// The orbit is wrong by so many radians of pulse phase, in this mix of its size and its node.
Parameters on_sideband(int sideband, double radians, double mix) {
  Parameters at = AliasScene::kTruth;
  const double seconds = radians / (kRadiansPerTurn * at[kF0]);
  at[kF0] += sideband * at[kFb];
  at[kTasc] += seconds * std::sin(mix) / (kRadiansPerTurn * at[kFb] * at[kA1]);
  at[kA1] += seconds * std::cos(mix);
  return at;
}

TEST_CASE("a solution on any peak of an orbital sideband leads to the pulsar") {
  const AliasScene bright(0.8);
  std::mt19937 chance(7);
  // Each is a maximum of that order's Bessel function.
  for (const auto& [sideband, radians] :
       {std::pair(1, 1.84), {-1, 5.33}, {2, 3.05}, {-3, 4.2}, {0, 3.83}, {5, 6.42}, {-12, 13.9}}) {
    const double mix = std::uniform_real_distribution(0.0, kRadiansPerTurn)(chance);
    const FitStart moved = bright.moved_from(on_sideband(sideband, radians, mix)).value();
    const LastFit fit = last_fit(moved, bright.photons.value());
    CHECK(std::abs(fit.model.spin[0] - AliasScene::kTruth[kF0]) < 1e-8);
    CHECK(std::abs(fit.model.orbit.value().a1_light_seconds - AliasScene::kTruth[kA1]) < 1e-4);
  }
}

TEST_CASE("a sideband whose period is wrong too leads to the pulsar") {
  const AliasScene bright(0.8);
  const std::vector<Mjd> arrivals =
      bright.photons.value().arrivals(bright.scene.model(AliasScene::kTruth));
  const double half_span = (arrivals.back() - arrivals.front()) / 2;
  for (const double radians : {-3.5, 2.5}) {
    Parameters at = on_sideband(-1, 3.6, 1);
    at[kFb] += radians / (kRadiansPerTurn * kRadiansPerTurn * at[kF0] * at[kA1] * half_span);
    const LastFit fit = last_fit(bright.moved_from(at).value(), bright.photons.value());
    CHECK(std::abs(fit.model.spin[0] - AliasScene::kTruth[kF0]) < 1e-8);
  }
}

TEST_CASE("a far sideband leads to the pulsar, even if that takes several climbs") {
  const AliasScene bright(0.8);
  const UnitPhotons& photons = bright.photons.value();
  std::mt19937 chance(3);
  for (const int sideband : {20, -25, 30, -35, 40, -45, 50, -55}) {
    INFO("sideband ", sideband);
    const double mix = std::uniform_real_distribution(0.0, kRadiansPerTurn)(chance);
    const double radians = std::abs(sideband) + 0.81 * std::cbrt(std::abs(sideband));
    const FitStart start =
        fit_start(bright.scene.model(on_sideband(sideband, radians, mix)), bright.box);
    const LastFit fit = fit_past_orbit_aliases(start, {start.guess}, photons).second;
    CHECK(std::abs(fit.model.spin[0] - AliasScene::kTruth[kF0]) < 1e-8);
  }
}

TEST_CASE("neither the pulsar itself nor noise is moved") {
  CHECK_FALSE(AliasScene(0.8).moved_from(AliasScene::kTruth));
  const AliasScene noise(0);
  for (int sideband = -20; sideband < 20; ++sideband)
    CHECK_FALSE(noise.moved_from(on_sideband(sideband, 2, sideband)));
}

}  // namespace
}  // namespace spinseek
