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
// The third derivative of Legendre's cubic.
constexpr double kF2PerCubic = 15;
constexpr double kLikelyShareOfWander = 0.25;  // of its bound
constexpr double kMostPeriodWander = 1e-6;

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

Wave wave_of(Axis axis, bool orbits) {
  if (!orbits || axis < kAlongSine || axis == kAlongNothing) return {0, 0};
  const bool is_sine = axis == kAlongSine || axis == kAlongEps2;
  return {axis == kAlongEps1 || axis == kAlongEps2 ? 2U : 1U, is_sine ? 0 : SS_QUARTER_TURN};
}

}  // namespace

Range of_signals(Range of_spin, const SearchInfo& search) {
  Range all = of_spin.times(search.harmonics.front());
  for (const u32 harmonic : search.harmonics) all = hull(all, of_spin.times(harmonic));
  return all;
}

// None of the first four columns may be a wave, and columns come in fours.
std::vector<Axis> columns_for(const Box& box, bool has_comb, const FurtherAxes& further) {
  const bool orbits = box[kFb].high > 0 || has_comb;
  std::vector<Axis> columns{kAlongFrequency, kAlongF1};
  if (!box[kEast].fixed() || !box[kNorth].fixed())
    columns.insert(columns.end(), {kAlongEast, kAlongNorth});
  if (has_comb) columns.push_back(kAlongSideband);
  if (further.f2) columns.push_back(kAlongF2);
  if (orbits) {
    columns.resize(std::max<std::size_t>(columns.size(), SS_PLAIN_AXES), kAlongNothing);
    columns.insert(columns.end(), {kAlongSine, kAlongCosine, kAlongDrift});
    if (further.eccentricity) columns.insert(columns.end(), {kAlongEps1, kAlongEps2});
  }
  for (u32 term = 0; term < further.wander_terms; ++term)
    columns.push_back(static_cast<Axis>(kAlongWander + term));
  while (columns.size() % SS_PLAIN_AXES != 0) columns.push_back(kAlongNothing);
  return columns;
}

Axes::Axes(const SearchInfo& search, const Workload& screen, const FurtherAxes& further,
           std::span<const Photon> photons)
    : columns_(columns_for(search.box, screen.comb.spacing != 0, further)),
      basis_(photons),
      spacing_(screen.comb.spacing),
      fb_(search.box[kFb]) {
  const Box& box = search.box;
  const double window = to_seconds(screen.window);
  const double half_span = basis_.half_span();
  design_.frequency_shift = floor_log2(0x1p32 / (window * kUnitsPerStep));
  frequency_unit_ = to_hertz(Frequency{1} << design_.frequency_shift);
  f1_unit_ = 1 / (2 * half_span * window * kUnitsPerStep);
  design_.axes = static_cast<u32>(columns_.size());
  for (u32 a = 0; a < design_.axes; ++a)
    design_.waves[a] = wave_of(columns_[a], fb_.high > 0 || spacing_ != 0);

  const double hertz = box[kF0].high * std::ranges::max(search.harmonics);
  const double per_orbit = kTwoPi * hertz * box[kA1].high * kUnitsPerTurn;
  const double node_to_middle = std::abs(to_seconds(basis_.middle()) - box[kTasc].middle());
  const double slip = std::min(box[kTasc].width() * fb_.high + fb_.width() * node_to_middle, 1.0);
  widths_[kAlongFrequency] = box[kF0].fixed() ? 0 : kUnbounded;
  widths_[kAlongF1] = of_signals(box[kF1], search).width() / f1_unit_;
  widths_[kAlongEast] = hertz * box[kEast].width() * kSkyUnitsPerHertzRadian;
  widths_[kAlongNorth] = hertz * box[kNorth].width() * kSkyUnitsPerHertzRadian;
  widths_[kAlongSideband] = widths_[kAlongFrequency];
  widths_[kAlongF2] = of_signals(box[kF2], search).width() * half_span * half_span * half_span /
                      kF2PerCubic * kUnitsPerTurn;
  widths_[kAlongSine] = hertz * box[kA1].width() * kUnitsPerTurn;
  widths_[kAlongCosine] = per_orbit * slip;
  widths_[kAlongDrift] = per_orbit * fb_.width() * half_span;
  widths_[kAlongEps1] = per_orbit * box[kEps1].width() / (2 * kTwoPi);
  widths_[kAlongEps2] = per_orbit * box[kEps2].width() / (2 * kTwoPi);
  const double per_wander = fb_.high > 0 ? per_orbit * fb_.high : kUnitsPerTurn;
  for (std::size_t axis = kAlongWander; const double bound : wander_bounds(search))
    widths_[axis++] = kLikelyShareOfWander * bound * per_wander;
}

AxisValues Axes::tables(const Photon& photon) const {
  constexpr double kPerSkyUnit = 0x1p-21 / kSkyUnitsPerHertzRadian;
  const double seconds = to_seconds(photon.arrival - basis_.middle());
  const ByDegree legendre = basis_.legendre(photon.arrival);
  ByAxis all{};
  all[kAlongFrequency] = frequency_unit_ * seconds;
  all[kAlongF1] = f1_unit_ * seconds * seconds / 2;
  all[kAlongEast] = kPerSkyUnit * photon.east;
  all[kAlongNorth] = kPerSkyUnit * photon.north;
  all[kAlongSideband] = frequency_phase(spacing_, photon.arrival) * 0x1p-32;
  all[kAlongF2] = legendre[3] / kUnitsPerTurn;
  all[kAlongSine] = all[kAlongCosine] = all[kAlongEps1] = all[kAlongEps2] = 1 / kUnitsPerTurn;
  all[kAlongDrift] = legendre[1] / kUnitsPerTurn;
  const std::size_t first_degree = fb_.high > 0 ? kFirstNodeDegree : kFirstSpinDegree;
  for (std::size_t term = 0; term < kWanderTerms; ++term)
    all[kAlongWander + term] = legendre[first_degree + term] / kUnitsPerTurn;
  AxisValues tables{};
  std::ranges::transform(columns_, tables.begin(), [&](Axis axis) { return all[axis]; });
  return tables;
}

Point Axes::moved(const Parameters& cell, const CascadeCandidate& candidate) const {
  ByAxis offsets{};
  for (std::size_t a = 0; a < columns_.size(); ++a) offsets[columns_[a]] = candidate.offsets[a];
  const double middle = to_seconds(basis_.middle());
  const double half_span = basis_.half_span();
  const double hertz = std::max(cell[kF0] + cell[kF1] * middle, 1e-9);
  // These are at the middle. A Legendre cubic has a slope there.
  const double cubic = offsets[kAlongF2] / kUnitsPerTurn / half_span;
  const double f2 = kF2PerCubic * cubic / (half_span * half_span);
  const double f1 = offsets[kAlongF1] * f1_unit_;
  const double f0 = offsets[kAlongFrequency] * frequency_unit_ +
                    offsets[kAlongSideband] * to_hertz(spacing_) - 1.5 * cubic;
  Point at = point_of(cell);
  at[kF0] += f0 - (f1 - f2 * middle / 2) * middle;
  at[kF1] += f1 - f2 * middle;
  at[kF2] += f2;
  at[kEast] += offsets[kAlongEast] / (hertz * kSkyUnitsPerHertzRadian);
  at[kNorth] += offsets[kAlongNorth] / (hertz * kSkyUnitsPerHertzRadian);
  if (cell[kFb] > 0) {
    move_orbit(at, offsets, hertz);
  } else {
    for (std::size_t term = 0; term < kWanderTerms; ++term)
      at[kWander + term] = offsets[kAlongWander + term] / kUnitsPerTurn;
  }
  return at;
}

// The orbit adds  -X sin(θ) + A sin(θ) + (B + C x) cos(θ),  which is one sine with another height,
// phase and frequency. The eccentricity's wave keeps its place while θ moves under it.
void Axes::move_orbit(Point& at, const ByAxis& offsets, double hertz) const {
  const double per_unit = 1 / (hertz * kUnitsPerTurn);
  const double along = at[kA1] - offsets[kAlongSine] * per_unit;
  const double across = -offsets[kAlongCosine] * per_unit;
  const double squared = along * along + across * across;
  if (!(squared > 0)) return;
  const double orbits_per_unit = -per_unit * along / (kTwoPi * squared);
  const double drift = offsets[kAlongDrift] * orbits_per_unit / basis_.half_span();
  const double room = fb_.width() + kMostPeriodWander * fb_.high;
  const double fb = at[kFb] + std::clamp(drift, -room, room);
  if (!(fb > 0)) return;
  const double middle = to_seconds(basis_.middle());
  const double axis = std::sqrt(squared);
  if (std::ranges::count(columns_, kAlongEps1) > 0) {
    const double eps1 = (at[kA1] * at[kEps1] + 2 * per_unit * offsets[kAlongEps1]) / axis;
    const double eps2 = (at[kA1] * at[kEps2] - 2 * per_unit * offsets[kAlongEps2]) / axis;
    const double cosine = (along * along - across * across) / squared;
    const double sine = 2 * along * across / squared;
    at[kEps1] = eps1 * cosine + eps2 * sine;
    at[kEps2] = eps2 * cosine - eps1 * sine;
  }
  for (std::size_t term = 0; term < kWanderTerms; ++term)
    at[kWander + term] = -offsets[kAlongWander + term] * orbits_per_unit / fb;
  at[kTasc] = middle - (at[kFb] * (middle - at[kTasc]) + angle_of(along, across)) / fb;
  at[kFb] = fb;
  at[kA1] = axis;
}

}  // namespace spinseek::follow
