#include "app/follow_up/axes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/backend/units.h"

namespace spinseek::follow {
namespace {

constexpr double kUnitsPerTurn = 256;
constexpr double kSkyUnitsPerHertzRadian = 0x1p17;
constexpr double kUnbounded = 1e30;
// The units of frequency and spin-down are about this much finer than the screen's steps.
constexpr double kUnitsPerStep = 4096;
// With more units than this, the rounding of a StagePhoton's per_f1 would add up.
constexpr double kMostF1Units = 0x1p25;

u32 floor_log2(double value) {
  return std::bit_width(static_cast<u64>(std::clamp(value, 1.0, 0x1p61))) - 1;
}

// The angle of (x, y) in turns, by bisection, since a library's arctangent differs by machine.
double angle_of(double x, double y) {
  Turns angle = y >= 0 ? 0 : SS_HALF_TURN;
  for (Turns step = SS_QUARTER_TURN; step > 0; step /= 2) {
    if (y * fixed_cosine(angle + step, 30) >= x * fixed_sine(angle + step, 30)) angle += step;
  }
  return signed_turns(angle);
}

}  // namespace

Range f1_of_signals(const SearchInfo& search) {
  Range all = search.box[kF1].times(search.harmonics.front());
  for (const u32 harmonic : search.harmonics) all = hull(all, search.box[kF1].times(harmonic));
  return all;
}

Axes::Axes(const SearchInfo& search, const Workload& screen, std::span<const Photon> photons)
    : spacing_(screen.comb.spacing), fb_(search.box[kFb]) {
  const Box& box = search.box;
  const u64 span = static_cast<u64>(photons.back().arrival) - photons.front().arrival;
  const double span_seconds = static_cast<double>(span >> 32) + 1;
  const double window = to_seconds(screen.window);
  const Range f1 = f1_of_signals(search);
  frame_.start = photons.front().arrival;
  frame_.middle = frame_.start + static_cast<Ticks>(span / 2);
  frame_.f1_origin = to_spin_down(std::clamp(f1.middle(), kWidestF1.low, kWidestF1.high));
  frame_.f1_shift = floor_log2(
      0x1p88 * std::max(1 / (window * span_seconds * kUnitsPerStep), f1.width() / kMostF1Units));
  frame_.frequency_shift = floor_log2(0x1p32 / (window * kUnitsPerStep));
  frame_.place_shift = floor_log2(span_seconds / 0x1p11);
  frame_.middle_place = static_cast<i32>(span >> 33 >> frame_.place_shift);

  const double hertz = box[kF0].high * std::ranges::max(search.harmonics);
  const double per_orbit = kTwoPi * hertz * box[kA1].high * kUnitsPerTurn;
  const double node_to_middle = std::abs(to_seconds(frame_.middle) - box[kTasc].middle());
  const double slip = std::min(box[kTasc].width() * fb_.high + fb_.width() * node_to_middle, 1.0);
  widths_[SS_AXIS_FREQUENCY] = box[kF0].fixed() ? 0 : kUnbounded;
  widths_[SS_AXIS_F1] = std::ldexp(f1.width(), 88 - static_cast<int>(frame_.f1_shift));
  widths_[SS_AXIS_EAST] = hertz * box[kEast].width() * kSkyUnitsPerHertzRadian;
  widths_[SS_AXIS_NORTH] = hertz * box[kNorth].width() * kSkyUnitsPerHertzRadian;
  widths_[SS_AXIS_SIDEBAND] = spacing_ == 0 ? 0 : widths_[SS_AXIS_FREQUENCY];
  widths_[SS_AXIS_SINE] = hertz * box[kA1].width() * kUnitsPerTurn;
  widths_[SS_AXIS_COSINE] = per_orbit * slip;
  widths_[SS_AXIS_DRIFT] = per_orbit * fb_.width() * place_seconds();
}

double Axes::place_seconds() const {
  return std::ldexp(0x1p11, static_cast<int>(frame_.place_shift));
}

StagePhoton Axes::stage_photon(const Photon& photon) const {
  const u64 since_start = static_cast<u64>(photon.arrival) - frame_.start;
  const Ticks from_middle = photon.arrival - frame_.middle;
  const auto rounded = [](i32 place) { return static_cast<i32>((i64{place} + 32) >> 6); };
  return {static_cast<u32>(since_start >> 32),
          static_cast<u32>(since_start),
          spin_down_phase(SpinDown{1} << frame_.f1_shift, from_middle),
          spin_down_phase(frame_.f1_origin, from_middle),
          rounded(photon.east),
          rounded(photon.north),
          rounded(photon.toward),
          0,
          0};
}

AxisValues Axes::slopes(const Photon& photon) const {
  const double seconds = to_seconds(photon.arrival - frame_.middle);
  return {std::ldexp(seconds, static_cast<int>(frame_.frequency_shift) - 32),
          std::ldexp(seconds * seconds, static_cast<int>(frame_.f1_shift) - 89),
          photon.east * 0x1p-38, photon.north * 0x1p-38,
          frequency_phase(spacing_, photon.arrival) * 0x1p-32};
}

double Axes::place(const Photon& photon) const {
  return to_seconds(photon.arrival - frame_.middle) / place_seconds();
}

Turns Axes::orbit_phase(const Photon& photon) const {
  return frequency_phase(
      spacing_ != 0 ? spacing_ : to_frequency(std::clamp(fb_.middle(), 0.0, 1.0)), photon.arrival);
}

Parameters Axes::moved(Parameters cell, const CascadeCandidate& candidate) const {
  const double middle = to_seconds(frame_.middle);
  const double hertz = std::max(cell[kF0] + cell[kF1] * middle, 1e-9);
  const i32* offsets = candidate.offsets;
  const double f1 = std::ldexp(offsets[SS_AXIS_F1], static_cast<int>(frame_.f1_shift) - 88);
  cell[kF0] +=
      std::ldexp(offsets[SS_AXIS_FREQUENCY], static_cast<int>(frame_.frequency_shift) - 32) +
      offsets[SS_AXIS_SIDEBAND] * to_hertz(spacing_) - f1 * middle;
  cell[kF1] += f1;
  cell[kEast] += offsets[SS_AXIS_EAST] / (hertz * kSkyUnitsPerHertzRadian);
  cell[kNorth] += offsets[SS_AXIS_NORTH] / (hertz * kSkyUnitsPerHertzRadian);
  if (cell[kFb] > 0) move_orbit(cell, candidate, hertz);
  return cell;
}

// The orbit adds  -X sin(θ) + A sin(θ) + (B + C x) cos(θ),  which is one sine with another height,
// phase and frequency.
void Axes::move_orbit(Parameters& at, const CascadeCandidate& candidate, double hertz) const {
  const double per_unit = 1 / (hertz * kUnitsPerTurn);
  const double along = at[kA1] - candidate.offsets[SS_AXIS_SINE] * per_unit;
  const double across = -candidate.offsets[SS_AXIS_COSINE] * per_unit;
  const double squared = along * along + across * across;
  if (!(squared > 0)) return;
  const double drift = -candidate.offsets[SS_AXIS_DRIFT] * per_unit * along / squared;
  const double fb =
      at[kFb] + std::clamp(drift / (kTwoPi * place_seconds()), -fb_.width(), fb_.width());
  if (!(fb > 0)) return;
  const double middle = to_seconds(frame_.middle);
  at[kTasc] = middle - (at[kFb] * (middle - at[kTasc]) + angle_of(along, across)) / fb;
  at[kFb] = fb;
  at[kA1] = std::sqrt(squared);
}

}  // namespace spinseek::follow
