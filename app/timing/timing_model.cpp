#include "app/timing/timing_model.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include "base/error.h"

namespace spinseek {

// At a time t after it, a glitch adds Δφ + ΔF0 t + ΔF1 t²/2 + ΔF2 t³/6 + ΔF0d τ (1 − exp(−t/τ)).
double Glitch::turns_after(double since) const {
  if (since <= 0) return 0;
  const auto& [phase, f0, f1, f2] = steps;
  double turns = phase + since * (f0 + since * (f1 / 2 + since * f2 / 6));
  if (decay_seconds > 0) {
    turns -= decaying_hertz * decay_seconds * std::expm1(-since / decay_seconds);
  }
  return turns;
}

double OffsetTable::at(Mjd time) const {
  if (points.empty()) return 0;
  if (interpolation == Interpolation::sinc) {
    const double spacing = points[1].date - points[0].date;
    double sum = 0;
    for (const Point& point : points) {
      const double x = std::numbers::pi * (time - point.date) / spacing;
      sum += x == 0 ? point.seconds : point.seconds * std::sin(x) / x;
    }
    return sum;
  }
  const auto after = std::partition_point(points.begin(), points.end(),
                                          [time](const Point& p) { return p.date <= time; });
  if (after == points.begin()) return after->seconds;
  const Point& before = after[-1];
  if (after == points.end() || interpolation == Interpolation::steps) return before.seconds;
  return std::lerp(before.seconds, after->seconds,
                   (time - before.date) / (after->date - before.date));
}

void TimingModel::place_zero_phase() {
  if (!position || !radio_reference || !radio_reference->detection) return;
  zero_phase_arrival =
      Barycentring(*position).arrival(*radio_reference->detection) - radio_reference->delay_seconds;
}

Mjd TimingModel::emission(Mjd arrival) const {
  const Mjd left_orbit = orbit ? arrival - orbit->delay_seconds(arrival) : arrival;
  return left_orbit - delay_waves.at(left_orbit);
}

double TimingModel::turns_at_emission(Mjd emitted) const {
  double turns = cycles_after(emitted - epoch, spin) +
                 spin.at(0) * (phase_waves.at(emitted) + phase_table.at(emitted));
  for (const Glitch& glitch : glitches) turns += glitch.turns_after(emitted - glitch.epoch);
  // Beyond this a double holds no phase worth having.
  if (!(std::abs(turns) < 1e15)) {
    throw InputError("the spin terms give no usable phase at MJD {}", emitted.day);
  }
  return turns;
}

double TimingModel::phase_turns(Mjd arrival) const {
  double turns = turns_at_emission(emission(arrival));
  if (zero_phase_arrival) turns -= turns_at_emission(emission(*zero_phase_arrival));
  return fraction_of_turn(turns);
}

}  // namespace spinseek
