#include "app/plan/unsteadiness.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "app/plan/template_space.h"
#include "app/space/eras.h"
#include "app/space/wander.h"
#include "app/timing/mjd.h"

namespace spinseek {
namespace {

constexpr double kTwoPiSquared = 2 * std::numbers::pi * std::numbers::pi;

constexpr double kHighestBrakingIndex = 3.5;
// These are twice the characteristic ages of the youngest pulsars, and of those that glitch much.
constexpr double kYoungestSeconds = 2 * 500 * kSecondsPerYear;
constexpr double kGlitchingSeconds = 2 * 5000 * kSecondsPerYear;
constexpr double kFastestGlitcher = 100;  // Hz
// A large glitch has these steps, in Hz and as a share of f1. Together, glitches undo this share of
// the spin-down, and F2 takes their steps in f1 back.
constexpr double kGlitchHertz = 22e-6;
constexpr double kGlitchShareOfF1 = 0.006;
constexpr double kGlitchActivity = 0.01;
constexpr Range kActivityScatter{0.5, 1.5};
constexpr std::size_t kMostGlitches = 48;

// The rms change of an orbit's period, as a share of it. A black widow's is even in its logarithm.
constexpr Range kRedbackWander{2e-7, 1e-6};
constexpr Range kWidowWander{2e-9, 1e-7};
constexpr double kLightestRedback = 0.1;  // solar masses
constexpr double kLongestSpiderSeconds = 2 * kSecondsPerDay;
// Red noise changes by about so many times its rms over its span.
constexpr double kNodeRatePerRms = 8.5;
constexpr double kSpinRatePerRms = 25;
constexpr double kMostScatter = 5;  // of the noise, which one pulsar in twenty exceeds

// The number of pulsars that are found goes about as their mean S to the first power. The second
// gives a mean that leans to those that lose the most.
constexpr double kFoundPerS = 0.75;
constexpr double kWaryPower = -2;
// A node's wander leaves some of S in many templates, and each of those may enter the cascade. So
// fewer pulsars are lost than one template's S suggests, and a depth is chosen as if the window
// were only this share of its length. Injections of redbacks near 600 Hz gave the value.
constexpr double kWindowThatWanderFeels = 0.65;

// Each member is even from 0 to 1 over the draw, but for the glitches, which come one a unit.
struct Dice {
  double f0, f1, a1, noise, wander, activity;
  std::array<double, kMostGlitches> glitches;
};

const std::array<Dice, DrawnPulsars::kAll>& all_dice() {
  static const auto all = [] {
    std::array<Dice, DrawnPulsars::kAll> made{};
    std::mt19937 engine;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a plan must be repeatable
    for (double number = 0.5; Dice & dice : made) {
      const auto even = [&](double prime) { return std::fmod(number * std::sqrt(prime), 1); };
      dice = {even(7), even(5), even(11), even(13), even(19), even(23), {}};
      for (double time = 0; double& glitch : dice.glitches)
        glitch = time -= std::log((static_cast<double>(engine()) + 0.5) * 0x1p-32);
      ++number;
    }
    return made;
  }();
  return all;
}

double at(Range range, double place) { return range.low + place * range.width(); }

Range magnitudes(Range range) {
  return {std::max({range.low, -range.high, 0.0}), std::max(-range.low, range.high)};
}

// A spin that is given exactly comes from a timing solution, which is then taken at its word.
bool spin_may_vary(const SearchRequest& request) {
  return !request.steady && !request.spin_is_timed;
}

// A period wanders as tides pass on the changes of a companion's shape. Where they have not even
// made the orbit round, they are taken to be too weak for that.
bool orbit_may_wander(const SearchRequest& request) {
  constexpr double kPlainlyEccentric = 0.01;
  const Box& box = request.box;
  return !request.steady && !(box[kFb].fixed() && box[kTasc].fixed()) &&
         request.eccentricity.value_or(Range{}).low < kPlainlyEccentric &&
         box[kFb].high > 1 / kLongestSpiderSeconds;
}

// It is 0.3 of the law of Shannon and Cordes (2010), whose noise includes F2 and glitches.
double median_noise_turns(double f0, double spin_down, double span_seconds) {
  return 1.5e9 * std::pow(f0, 0.1) * spin_down * std::pow(span_seconds / kSecondsPerYear, 1.9);
}

// The longest stretch of any era that holds none of these glitches. All are shares of the span.
double longest_stretch(const Dice& dice, double glitches, u32 eras) {
  const double length = era_share(eras);
  double longest = 0;
  double start = 0;
  for (const double glitch : dice.glitches) {
    const double end = std::min(glitch / glitches, 1.0);
    const double before = std::min(std::floor(2 * start / length), eras - 1.0);
    for (const double era : {before, std::min(before + 1, eras - 1.0)}) {
      const double opens = era * length / 2;
      longest = std::max(longest, std::min(end, opens + length) - std::max(start, opens));
    }
    if ((start = end) == 1) break;
  }
  return longest;
}

// The share of red noise that is left by a polynomial with so many more terms than `first`.
double left_by(std::size_t terms, std::size_t first, double steepness) {
  if (terms == 0) return 1;
  return std::pow(static_cast<double>(first) / static_cast<double>(first + terms), steepness);
}

template <class Value>
double power_mean(std::size_t count, double power, Value value) {
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double share = value(i);
    sum += share == 1 ? 1 : std::pow(share, power);
  }
  return std::pow(sum / static_cast<double>(count), 1 / power);
}

}  // namespace

// By default the range starts at 0, so that it holds a perfect clock too.
Range f2_of(const SearchRequest& request, Range f0, Range f1, double span_seconds) {
  // The cubic of timing noise is up to so many times the rms that it leaves.
  constexpr double kCubicPerNoise = 9;
  constexpr double kUnseenCubic = 0.05;  // turns
  if (request.f2) return *request.f2;
  const Range down = magnitudes(f1);
  const double most =
      down.high == 0 ? 0 : down.high * down.high / std::max(f0.low, kYoungestSeconds * down.high);
  if (const std::optional<Range> index = request.braking_index) {
    const Range unit{down.low * down.low / f0.high,
                     f0.low > 0 ? down.high * down.high / f0.low : most};
    return hull(index->times(unit.low), index->times(unit.high));
  }
  if (!spin_may_vary(request)) return {};
  const bool may_glitch = f0.low < kFastestGlitcher && f0.high > kGlitchingSeconds * down.low;
  const double glitching = may_glitch ? std::min(down.high, f0.high / kGlitchingSeconds) : 0;
  const double recovery = kActivityScatter.high * kGlitchActivity * kGlitchShareOfF1 * glitching *
                          glitching / kGlitchHertz;
  const double per_cubic = 15 / std::pow(span_seconds / 2, 3);
  const double noise =
      kCubicPerNoise * per_cubic * median_noise_turns(f0.high, down.high, span_seconds);
  const Range all{-noise, kHighestBrakingIndex * most + recovery + noise};
  return all.high < kUnseenCubic * per_cubic ? Range{} : all;
}

double spin_noise_turns(const SearchRequest& request, double span_seconds) {
  constexpr double kUnseenTurns = 0.01;
  const Box& box = request.box;
  const double turns = std::ranges::max(request.harmonics) *
                       median_noise_turns(box[kF0].high, magnitudes(box[kF1]).high, span_seconds);
  return spin_may_vary(request) && turns > kUnseenTurns ? turns : 0;
}

bool allows_for_unsteadiness(const SearchRequest& request) {
  return spin_may_vary(request) || orbit_may_wander(request);
}

DrawnPulsars::DrawnPulsars(const SearchRequest& request, double span_seconds, u32 eras,
                           std::size_t count)
    : span_seconds_(span_seconds), era_seconds_(era_share(eras) * span_seconds), pulsars_(count) {
  const Box& box = request.box;
  const double harmonic = std::ranges::max(request.harmonics);
  const double least_redback_axis = largest_axis(kLightestRedback, box[kFb].high);
  for (std::size_t i = 0; i < count; ++i) {
    const Dice& dice = all_dice()[i];
    Pulsar& pulsar = pulsars_[i];
    const double f0 = at(box[kF0], dice.f0);
    if (spin_may_vary(request)) {
      const double down = std::abs(at(box[kF1], dice.f1));
      const double glitches = at(kActivityScatter, dice.activity) * kGlitchActivity * down /
                              kGlitchHertz * span_seconds;
      if (f0 < kFastestGlitcher && f0 > kGlitchingSeconds * down && glitches > dice.glitches[0]) {
        pulsar.unbroken = longest_stretch(dice, glitches, eras) / era_share(eras);
        pulsar.glitch_hertz = harmonic * kGlitchHertz;
        may_glitch_ = true;
      }
      // The noise scatters about its law by a factor of e, nearly as a lognormal does.
      const double scatter = std::min(std::pow(dice.noise / (1 - dice.noise), 0.59), kMostScatter);
      pulsar.spin_noise = harmonic * scatter * median_noise_turns(f0, down, span_seconds) *
                          noise_in_part(pulsar.unbroken * era_share(eras));
    }
    if (orbit_may_wander(request)) {
      const double a1 = at(box[kA1], dice.a1);
      const double change =
          a1 > least_redback_axis
              ? at(kRedbackWander, dice.wander)
              : kWidowWander.low * std::pow(kWidowWander.high / kWidowWander.low, dice.wander);
      const double orbits = change * span_seconds / kNodeRatePerRms * box[kFb].high;
      pulsar.node_wander = std::numbers::sqrt2 * std::numbers::pi * orbits * harmonic * f0 * a1;
    }
  }
}

// A phase that is off by a normal amount, which changes from place to place, leaves this of S.
double DrawnPulsars::kept_between_glitches(const Pulsar& pulsar, const Hold& hold) const {
  const std::size_t terms = hold.wander_terms;
  double variance = 0;
  if (pulsar.spin_noise > 0) {
    const double rate = kSpinRatePerRms / (pulsar.unbroken * era_seconds_);
    const double left = left_by(pulsar.node_wander > 0 ? 0 : terms, kFirstSpinDegree, 1.5);
    variance += std::pow(pulsar.spin_noise * left * rate * hold.lag_seconds, 2);
  }
  if (pulsar.node_wander > 0) {
    const double left = left_by(terms, kFirstNodeDegree, 2.1);
    const double by_lag =
        kNodeRatePerRms * hold.lag_seconds / span_seconds_ / left_by(terms, kFirstNodeDegree, 1);
    const double by_phase = 2 * std::numbers::pi * hold.comb_orbits;
    variance += std::pow(pulsar.node_wander * left, 2) *
                std::min(by_lag * by_lag + by_phase * by_phase, 2.0);
  }
  return 1 / std::sqrt(1 + 2 * kTwoPiSquared * variance);
}

// A window that is short enough does not feel a glitch.
double DrawnPulsars::kept(std::size_t i, const Hold& hold) const {
  const Pulsar& pulsar = pulsars_[i];
  const double across =
      pulsar.unbroken == 1
          ? 0
          : std::exp(-kTwoPiSquared * std::pow(pulsar.glitch_hertz * hold.lag_seconds, 2));
  return std::lerp(pulsar.unbroken, 1.0, across) * kept_between_glitches(pulsar, hold);
}

// Most of H is in the first few harmonics, and the second stands for them.
double DrawnPulsars::kept_coherently(std::size_t i, std::size_t wander_terms) const {
  const Pulsar& pulsar = pulsars_[i];
  const double turns =
      2 * std::hypot(pulsar.spin_noise * left_by(wander_terms, kFirstSpinDegree, 2.5),
                     pulsar.node_wander * left_by(wander_terms, kFirstNodeDegree, 2.1));
  return 1 / std::sqrt(1 + 4 * kTwoPiSquared * turns * turns);
}

double DrawnPulsars::typically_kept(const Hold& hold) const {
  return power_mean(pulsars_.size(), kWaryPower, [&](std::size_t i) { return kept(i, hold); });
}

Hold DrawnPulsars::as_felt(Hold hold) const {
  if (pulsars_.front().node_wander > 0) hold.lag_seconds *= kWindowThatWanderFeels;
  return hold;
}

double DrawnPulsars::kept_for_finding(const Hold& hold) const {
  return power_mean(pulsars_.size(), kFoundPerS, [&](std::size_t i) { return kept(i, hold); });
}

double DrawnPulsars::strain(const Hold& hold) const {
  constexpr double kLonger = 1.2;
  const auto typical = [&](double factor) {
    const Hold tried = as_felt({factor * hold.lag_seconds, hold.comb_orbits, hold.wander_terms});
    return power_mean(pulsars_.size(), kWaryPower,
                      [&](std::size_t i) { return kept_between_glitches(pulsars_[i], tried); });
  };
  return std::log(typical(1) / typical(kLonger)) / std::log(kLonger);
}

}  // namespace spinseek
