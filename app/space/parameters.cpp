#include "app/space/parameters.h"

#include <algorithm>
#include <cmath>

#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr double kSkyUnitsPerRadian = 0x1p31;

double clipped(double value, double bound) {
  return std::isnan(value) ? 0 : std::clamp(value, -bound, bound);
}

i32 to_sky_units(double radians) {
  return static_cast<i32>(std::llround(radians * kSkyUnitsPerRadian));
}

}  // namespace

Parameters middle_of(const Box& box) {
  Parameters middle{};
  for (std::size_t i = 0; i < box.size(); ++i) middle[i] = box[i].middle();
  return middle;
}

Template to_template(const Parameters& parameters) {
  const double east = clipped(parameters[kEast], 0.5);
  const double north = clipped(parameters[kNorth], 0.5);
  const double fb = clipped(parameters[kFb], 0.25);
  Template where{};
  where.a1 = to_ticks(clipped(parameters[kA1], 0x1p16));
  where.orbit_frequency = to_orbit_frequency(fb);
  where.orbit_phase = to_turns(-fb * clipped(parameters[kTasc], 0x1p40));
  where.east = to_sky_units(east);
  where.north = to_sky_units(north);
  where.toward = to_sky_units(std::sqrt(1 - east * east - north * north) - 1);
  where.eps1 = static_cast<i32>(std::llround(clipped(parameters[kEps1], kWidestEps) * 0x1p30));
  where.eps2 = static_cast<i32>(std::llround(clipped(parameters[kEps2], kWidestEps) * 0x1p30));
  where.f2 = to_braking(clipped(parameters[kF2], kWidestF2));
  return where;
}

FollowPoint to_follow_point(const Parameters& parameters) {
  const double hertz = clipped(parameters[kF0], 0x1p24);
  const Frequency coarse = to_frequency(hertz);
  return {coarse, std::llround((hertz - to_hertz(coarse)) * 0x1p64),
          to_spin_down(clipped(parameters[kF1], kWidestF1.high)), to_template(parameters)};
}

Parameters to_parameters(Frequency frequency, SpinDown f1, const Template& where, const Box& box) {
  Parameters parameters{to_hertz(frequency),
                        to_hertz_per_second(f1),
                        where.east / kSkyUnitsPerRadian,
                        where.north / kSkyUnitsPerRadian,
                        to_seconds(where.a1),
                        orbit_hertz(where.orbit_frequency),
                        0,
                        where.eps1 * 0x1p-30,
                        where.eps2 * 0x1p-30,
                        to_f2(where.f2)};
  if (const double fb = parameters[kFb]; fb != 0) {
    const double middle = box[kTasc].middle();
    const Turns past_middle = 0U - where.orbit_phase - to_turns(fb * clipped(middle, 0x1p40));
    parameters[kTasc] = middle + signed_turns(past_middle) / fb;
  }
  for (std::size_t i = kEast; i < kF2; ++i) {
    if (box[i].fixed()) parameters[i] = box[i].low;
  }
  return parameters;
}

Parameters with_positive_axis(Parameters parameters) {
  if (parameters[kA1] < 0 && parameters[kFb] > 0) {
    for (const Parameter i : {kA1, kEps1, kEps2}) parameters[i] = 0 - parameters[i];
    parameters[kTasc] += 0.5 / parameters[kFb];
  }
  return parameters;
}

}  // namespace spinseek
