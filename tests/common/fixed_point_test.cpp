#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "kernels/backend/units.h"
#include "kernels/common/emission.h"
#include "tests/support/testing.h"

using namespace spinseek;

namespace {

constexpr double kTurn = 2 * std::numbers::pi;

double phase_error(Turns got, long double turns) {
  return std::abs(signed_turns(got - to_turns(static_cast<double>(turns - std::floor(turns)))));
}

}  // namespace

TEST_CASE("the sine matches libm, and half a turn negates it exactly") {
  std::mt19937 random(1);
  double worst = 0;
  bool odd = true;
  for (u32 i = 0; i < 200000; ++i) {
    // The first few straddle the quadrants' edges.
    const Turns phase = i < 16 ? (i / 4) * SS_QUARTER_TURN + i % 4 - 2 : random();
    const double exact = std::sin(kTurn * signed_turns(phase));
    worst = std::max(worst, std::abs(fixed_sine(phase, 30) * 0x1p-30 - exact));
    odd = odd && fixed_sine(phase + SS_HALF_TURN, 15) == -fixed_sine(phase, 15);
  }
  CHECK(worst < 6e-9);
  CHECK(odd);
  CHECK(fixed_cosine(0, 15) == 1 << 15);
}

TEST_CASE("spin phases match long double, before and after the epoch") {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> unit(-1, 1);
  for (int i = 0; i < 1000; ++i) {
    const Ticks t = to_ticks(5e8 * unit(random));
    const Frequency f = to_frequency(2000 * unit(random));
    const SpinDown f1 = to_spin_down(4e-10 * unit(random));
    const long double seconds = t * 0x1p-32L;
    CHECK(phase_error(frequency_phase(f, t), f * 0x1p-32L * seconds) < 1e-6);
    CHECK(phase_error(spin_down_phase(f1, t), f1 * 0x1p-89L * seconds * seconds) < 1e-8);
  }
}

TEST_CASE("an emission time plus its orbit's delay is the arrival") {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int i = 0; i < 1000; ++i) {
    const double period = 5000 * std::pow(1000, unit(random));
    const double a1 = 5e-4 * period / kTurn * unit(random);
    const Template orbit{
        to_ticks(a1), to_orbit_frequency(1 / period), Turns(random()), 0, 0, 0, 0, 0, 0};
    const Photon photon{to_ticks(6e8 * (unit(random) - 0.5)), 0, 0, 0, 1};
    const Ticks emitted = emission_time(photon, orbit);
    const double turns =
        signed_turns(orbit.orbit_phase) + orbit_hertz(orbit.orbit_frequency) * to_seconds(emitted);
    CHECK(std::abs(to_seconds(photon.arrival - emitted) - a1 * std::sin(kTurn * turns)) <
          2e-9 + 1e-8 * a1);
  }
}

TEST_CASE("F2's phase is that of long double, to a ten-thousandth of a turn") {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> unit(-1, 1);
  for (int i = 0; i < 1000; ++i) {
    const i64 f2 = to_braking(1e-17 * std::pow(unit(random), 9));
    const Ticks t = to_ticks(1.5e9 * std::pow(unit(random), 3));
    const long double seconds = t * 0x1p-32L;
    CHECK(phase_error(braking_phase(f2, t), f2 * 0x1p-120L * seconds * seconds * seconds) < 1e-4);
  }
}

TEST_CASE("an eccentric orbit's delay is Kepler's, but for the fourth order") {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int i = 0; i < 1000; ++i) {
    const double e = 0.1 * unit(random);
    const double omega = kTurn * unit(random);
    Template orbit{};
    orbit.a1 = to_ticks(1);
    orbit.orbit_phase = Turns(random());
    orbit.eps1 = static_cast<i32>(e * std::sin(omega) * 0x1p30);
    orbit.eps2 = static_cast<i32>(e * std::cos(omega) * 0x1p30);
    const double mean = kTurn * signed_turns(orbit.orbit_phase) - omega;
    double anomaly = mean;
    for (int round = 0; round < 20; ++round) anomaly = mean + e * std::sin(anomaly);
    const double delay = std::sin(omega) * (std::cos(anomaly) + e / 2) +
                         std::sqrt(1 - e * e) * std::cos(omega) * std::sin(anomaly);
    CHECK(std::abs(to_seconds(orbit_delay(orbit, 0)) - delay) < 2e-8 + std::pow(e, 4));
  }
}

TEST_CASE("a sky offset shifts the arrival by the observer's place along it") {
  const Photon photon{0, 400 << 21, -(200 << 21), 100 << 21, 1};
  const Template offset{0, 0, 0, 1 << 21, 1 << 20, -1280, 0, 0, 0};
  CHECK(to_seconds(emission_time(photon, offset)) ==
        doctest::Approx((400.0 * (1 << 21) - 200.0 * (1 << 20) - 100.0 * 1280) * 0x1p-31));
}
