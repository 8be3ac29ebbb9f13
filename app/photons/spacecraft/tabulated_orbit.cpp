#include "app/photons/spacecraft/tabulated_orbit.h"

#include <algorithm>
#include <array>

#include "app/photons/spacecraft/orbit_fit.h"
#include "base/error.h"

namespace spinseek {
namespace {

constexpr double kNodeRadiansPerDay = -6.77 * kRadiansPerDegree;
constexpr int kAnchorsPerDay = 144;

// The orbit sinks fastest while the Sun is active.
double orbit_radius_metres(Mjd time) {
  struct Knot {
    double mjd;
    double kilometres;
  };
  constexpr std::array<Knot, 5> kKnots = {{{55450, 6930},
                                           {56720, 6921.5},
                                           {57400, 6912.5},
                                           {59450, 6910.5},
                                           {kLastTabulatedDay, 6903.5}}};
  const double mjd = std::clamp(time.days(), kKnots.front().mjd, kKnots.back().mjd);
  std::size_t next = 1;
  while (kKnots[next].mjd < mjd) ++next;
  const Knot a = kKnots[next - 1];
  const Knot b = kKnots[next];
  return 1000 * std::lerp(a.kilometres, b.kilometres, (mjd - a.mjd) / (b.mjd - a.mjd));
}

double orbit_radians_per_second(Mjd time) {
  constexpr double kOblateness = 1.002;  // the Earth's bulge shortens the time from node to node
  return kOblateness * std::sqrt(kEarthGm / std::pow(orbit_radius_metres(time), 3));
}

int interval_of(Mjd time) { return static_cast<int>(time.days() * kAnchorsPerDay); }

// Returns the zenith in a frame that precesses with the orbit's plane.
Vec3 steadied(const Zenith& zenith, Mjd time) {
  return zenith.direction(kNodeRadiansPerDay * time.days());
}

}  // namespace

void TabulatedOrbit::learn(std::span<const Event> events) {
  std::size_t tried = 0;
  std::size_t impossible = 0;
  int last_anchor = 0;
  for (const Event& event : events) {
    const int interval = interval_of(event.time);
    if (interval == last_anchor) continue;
    const auto [first, second] = solve_zenith(event);
    if (!std::isfinite(first.ra)) continue;
    ++tried;
    if (!first.possible()) {
      ++impossible;
    } else if (!second.possible()) {
      anchors_.emplace(interval, Anchor{event.time, steadied(first, event.time)});
      last_anchor = interval;
    }
  }
  if (impossible * 20 > tried) {
    throw InputError(
        "its zenith angles do not fit Fermi's orbit; give the FT2 file with `spacecraft`");
  }
}

// The node of the plane that best fits this day's zeniths and a dozen on each side.
double TabulatedOrbit::node_radians(int day) {
  const auto [place, is_new] = nodes_.try_emplace(day, 0);
  if (!is_new) return place->second;
  auto first = anchors_.lower_bound(day * kAnchorsPerDay);
  auto last = anchors_.lower_bound((day + 1) * kAnchorsPerDay);
  for (int n = 0; n < 12; ++n) {
    if (first != anchors_.begin()) --first;
    if (last != anchors_.end()) ++last;
  }
  std::array<Vec3, 3> moments{};
  for (; first != last; ++first) {
    const Vec3 z = first->second.zenith;
    moments = {moments[0] + z.x * z, moments[1] + z.y * z, moments[2] + z.z * z};
  }
  double least = std::numeric_limits<double>::infinity();
  for (int degrees = 0; degrees < 360; ++degrees) {
    const Vec3 pole = orbit_pole(degrees * kRadiansPerDegree);
    const double squares =
        dot(pole, pole.x * moments[0] + pole.y * moments[1] + pole.z * moments[2]);
    if (squares < least) {
      least = squares;
      place->second = degrees * kRadiansPerDegree;
    }
  }
  return place->second;
}

// How far a zenith is from the orbit's plane, and from where along it the nearest anchor leads. The
// plane alone cannot settle a source near a pole, whose two solutions are half an orbit apart.
double TabulatedOrbit::misfit(Vec3 zenith, Mjd time) {
  auto nearest = anchors_.lower_bound(interval_of(time));
  if (nearest == anchors_.end() ||
      (nearest != anchors_.begin() &&
       time - std::prev(nearest)->second.time < nearest->second.time - time)) {
    --nearest;
  }
  const Anchor& anchor = nearest->second;
  const Vec3 pole = orbit_pole(node_radians(time.day));
  const double ahead =
      std::atan2(dot(pole, cross(anchor.zenith, zenith)), dot(anchor.zenith, zenith));
  const double seconds = time - anchor.time;
  const double lag =
      std::remainder(ahead - orbit_radians_per_second(time) * seconds, kRadiansPerTurn);
  // The lag is uncertain by 3°, and by 6° more each day if the radius is 5 km out. The plane is
  // uncertain by about 1°.
  const double doubt = 3 + 6 * std::abs(seconds) / kSecondsPerDay;
  return std::hypot(dot(pole, zenith), lag / doubt);
}

Vec3 TabulatedOrbit::metres(const Event& event) {
  auto [best, other] = solve_zenith(event);
  if (other.possible() && !anchors_.empty()) {
    if (misfit(steadied(other, event.time), event.time) <
        misfit(steadied(best, event.time), event.time))
      best = other;
  }
  return orbit_radius_metres(event.time) * best.direction();
}

}  // namespace spinseek
