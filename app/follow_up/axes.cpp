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
  const double window = to_seconds(screen.window);
  middle_ = photons.front().arrival + static_cast<Ticks>(span / 2);
  half_span_ = static_cast<double>(span >> 33) + 1;
  design_.frequency_shift = floor_log2(0x1p32 / (window * kUnitsPerStep));
  frequency_unit_ = to_hertz(Frequency{1} << design_.frequency_shift);
  f1_unit_ = 1 / (2 * half_span_ * window * kUnitsPerStep);

  const bool orbits = fb_.high > 0 || spacing_ != 0;
  design_.axes = orbits ? kAlongDrift + 1 : kAlongNorth + 1;
  design_.waves[kAlongSine] = {1, 0};
  design_.waves[kAlongCosine] = design_.waves[kAlongDrift] = {1, SS_QUARTER_TURN};

  const double hertz = box[kF0].high * std::ranges::max(search.harmonics);
  const double per_orbit = kTwoPi * hertz * box[kA1].high * kUnitsPerTurn;
  const double node_to_middle = std::abs(to_seconds(middle_) - box[kTasc].middle());
  const double slip = std::min(box[kTasc].width() * fb_.high + fb_.width() * node_to_middle, 1.0);
  widths_[kAlongFrequency] = box[kF0].fixed() ? 0 : kUnbounded;
  widths_[kAlongF1] = f1_of_signals(search).width() / f1_unit_;
  widths_[kAlongEast] = hertz * box[kEast].width() * kSkyUnitsPerHertzRadian;
  widths_[kAlongNorth] = hertz * box[kNorth].width() * kSkyUnitsPerHertzRadian;
  widths_[kAlongSideband] = spacing_ == 0 ? 0 : widths_[kAlongFrequency];
  widths_[kAlongSine] = hertz * box[kA1].width() * kUnitsPerTurn;
  widths_[kAlongCosine] = per_orbit * slip;
  widths_[kAlongDrift] = per_orbit * fb_.width() * half_span_;
}

AxisValues Axes::tables(const Photon& photon) const {
  constexpr double kPerSkyUnit = 0x1p-21 / kSkyUnitsPerHertzRadian;
  const double seconds = to_seconds(photon.arrival - middle_);
  AxisValues tables{};
  tables[kAlongFrequency] = frequency_unit_ * seconds;
  tables[kAlongF1] = f1_unit_ * seconds * seconds / 2;
  tables[kAlongEast] = kPerSkyUnit * photon.east;
  tables[kAlongNorth] = kPerSkyUnit * photon.north;
  tables[kAlongSideband] = frequency_phase(spacing_, photon.arrival) * 0x1p-32;
  tables[kAlongSine] = tables[kAlongCosine] = 1 / kUnitsPerTurn;
  tables[kAlongDrift] = seconds / half_span_ / kUnitsPerTurn;
  return tables;
}

Parameters Axes::moved(Parameters cell, const CascadeCandidate& candidate) const {
  const double middle = to_seconds(middle_);
  const double hertz = std::max(cell[kF0] + cell[kF1] * middle, 1e-9);
  const i32* offsets = candidate.offsets;
  const double f1 = offsets[kAlongF1] * f1_unit_;
  cell[kF0] += offsets[kAlongFrequency] * frequency_unit_ +
               offsets[kAlongSideband] * to_hertz(spacing_) - f1 * middle;
  cell[kF1] += f1;
  cell[kEast] += offsets[kAlongEast] / (hertz * kSkyUnitsPerHertzRadian);
  cell[kNorth] += offsets[kAlongNorth] / (hertz * kSkyUnitsPerHertzRadian);
  if (cell[kFb] > 0) move_orbit(cell, candidate, hertz);
  return cell;
}

// The orbit adds  -X sin(θ) + A sin(θ) + (B + C x) cos(θ),  which is one sine with another height,
// phase and frequency.
void Axes::move_orbit(Parameters& at, const CascadeCandidate& candidate, double hertz) const {
  const double per_unit = 1 / (hertz * kUnitsPerTurn);
  const double along = at[kA1] - candidate.offsets[kAlongSine] * per_unit;
  const double across = -candidate.offsets[kAlongCosine] * per_unit;
  const double squared = along * along + across * across;
  if (!(squared > 0)) return;
  const double drift = -candidate.offsets[kAlongDrift] * per_unit * along / squared;
  const double fb = at[kFb] + std::clamp(drift / (kTwoPi * half_span_), -fb_.width(), fb_.width());
  if (!(fb > 0)) return;
  const double middle = to_seconds(middle_);
  at[kTasc] = middle - (at[kFb] * (middle - at[kTasc]) + angle_of(along, across)) / fb;
  at[kFb] = fb;
  at[kA1] = std::sqrt(squared);
}

}  // namespace spinseek::follow
