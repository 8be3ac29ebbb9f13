#include "app/photons/spacecraft/orbit_fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <complex>

namespace spinseek {
namespace {

constexpr double kLowestMetres = 6.65e6;
constexpr double kHighestMetres = 7.0e6;
constexpr std::size_t kFewestFixes = 8;
constexpr double kShortestSpanDays = 0.2;
// The eccentricity and the pole's drift each move the zenith by about 0.15°.
constexpr double kScatterRadians = 0.3 * kRadiansPerDegree;
constexpr double kAgreementRadians = 3 * kRadiansPerDegree;

// The rates of a circular orbit, to first order in J2. With k = 1.5 J2 (Re / r)² and n² = GM / r³,
// the angle from the node grows at n (1 + k (1.5 - 1.75 sin² i)), and the node at -n k cos i.
struct Rates {
  double node = 0;
  double longitude = 0;
};

Rates rates_at(double radius_metres) {
  constexpr double kJ2 = 1.08263e-3;
  constexpr double kEquatorMetres = 6378137;
  const double n = kSecondsPerDay * std::sqrt(kEarthGm / std::pow(radius_metres, 3));
  const double k = 1.5 * kJ2 * std::pow(kEquatorMetres / radius_metres, 2);
  const double node = -n * k * std::cos(kFermiInclination);
  return {node, node + n * (1 + k * (1.5 - 1.75 * std::pow(std::sin(kFermiInclination), 2)))};
}

double radius_at(double longitude_rate) {
  double metres = kHighestMetres;
  for (int step = 0; step < 4; ++step) {
    metres *= std::pow(rates_at(metres).longitude / longitude_rate, 2.0 / 3);
  }
  return metres;
}

double days_after(Mjd epoch, Mjd time) { return (time - epoch) / kSecondsPerDay; }

Vec3 nearer(const ZenithFix& fix, Vec3 expected) {
  const auto& [first, second] = fix.zeniths;
  return dot(first, expected) >= dot(second, expected) ? first : second;
}

// The zenith's right ascension is within 3° of the longitude, so a periodogram finds its rate.
// The triangles' wrong solutions do not add up coherently.
void find_longitude(std::span<const ZenithFix> fixes, double span_days, FittedOrbit& orbit) {
  const double slowest = rates_at(kHighestMetres).longitude;
  const double width = rates_at(kLowestMetres).longitude - slowest;
  const double step = 0.25 / std::max(span_days, 1.0);
  std::vector<std::complex<double>> sums(static_cast<std::size_t>(width / step) + 1);
  for (const ZenithFix& fix : fixes) {
    const double days = days_after(orbit.epoch, fix.time);
    const Vec3 both = fix.zeniths[0] + fix.zeniths[1];
    std::complex<double> term = std::complex(both.x, both.y) * std::polar(1.0, -slowest * days);
    const std::complex<double> turn = std::polar(1.0, -step * days);
    for (std::complex<double>& sum : sums) {
      sum += term;
      term *= turn;
    }
  }
  const auto best = std::ranges::max_element(sums, {}, [](auto sum) { return std::norm(sum); });
  orbit.longitude = std::arg(*best);
  orbit.longitude_rate = slowest + step * static_cast<double>(best - sums.begin());
  orbit.radius_metres = radius_at(orbit.longitude_rate);
  orbit.node_rate = rates_at(orbit.radius_metres).node;
}

void find_node(std::span<const ZenithFix> fixes, FittedOrbit& orbit) {
  constexpr int kTrials = 8;
  FittedOrbit trial = orbit;
  double most = -std::numeric_limits<double>::infinity();
  for (int n = 0; n < kTrials; ++n) {
    trial.node = kRadiansPerTurn * n / kTrials;
    double closeness = 0;
    for (const ZenithFix& fix : fixes) {
      const Vec3 expected = trial.zenith(fix.time);
      closeness += dot(nearer(fix, expected), expected);
    }
    if (closeness > most) {
      most = closeness;
      orbit.node = trial.node;
    }
  }
}

// Takes one step of robust least squares, which downweights fixes that miss by over `tolerance`.
void refine(std::span<const ZenithFix> fixes, double tolerance, FittedOrbit& orbit) {
  using Vector = Eigen::Matrix<double, 5, 1>;
  Eigen::Matrix<double, 5, 5> normal = Eigen::Matrix<double, 5, 5>::Zero();
  Vector gradient = Vector::Zero();
  const auto add = [&](const Vector& slope, double miss, double weight) {
    normal += weight * slope * slope.transpose();
    gradient += weight * miss * slope;
  };
  for (const ZenithFix& fix : fixes) {
    const double days = days_after(orbit.epoch, fix.time);
    const Vec3 expected = orbit.zenith(fix.time);
    const Vec3 miss = nearer(fix, expected) - expected;
    const Vec3 pole = orbit_pole(orbit.node + orbit.node_rate * days);
    const Vec3 ahead = cross(pole, expected);
    const Vec3 by_node = cross({0, 0, 1}, expected) - ahead;
    const double weight =
        std::pow(kScatterRadians * (1 + dot(miss, miss) / (tolerance * tolerance)), -2);
    const double along = dot(by_node, ahead);
    const double across = dot(by_node, pole);
    add({along, along * days, 1, days, days * days}, dot(miss, ahead), weight);
    add({across, across * days, 0, 0, 0}, dot(miss, pole), weight);
  }
  // The priors hold the node's rate to 0.3° a day, and the decay to under 0.3 km a day.
  add(Vector::Unit(1), rates_at(orbit.radius_metres).node - orbit.node_rate,
      std::pow(0.3 * kRadiansPerDegree, -2));
  add(Vector::Unit(4), -orbit.half_acceleration, std::pow(3e-3, -2));
  const Vector step = normal.ldlt().solve(gradient);
  orbit.node += step[0];
  orbit.node_rate += step[1];
  orbit.longitude += step[2];
  orbit.longitude_rate += step[3];
  orbit.half_acceleration += step[4];
  orbit.radius_metres = radius_at(orbit.longitude_rate);
}

}  // namespace

std::array<Zenith, 2> solve_zenith(const Event& event) {
  const double zenith = event.zenith_degrees * kRadiansPerDegree;
  const double azimuth = event.azimuth_degrees * kRadiansPerDegree;
  const double up = std::cos(zenith);
  const double north = std::sin(zenith) * std::cos(azimuth);
  const double east = std::sin(zenith) * std::sin(azimuth);

  // sin(photon's dec) = up sin(dec) + north cos(dec)
  const double ratio = std::sin(event.dec_degrees * kRadiansPerDegree) / std::hypot(up, north);
  const double angle = std::asin(std::clamp(ratio, -1.0, 1.0));
  const double tilt = std::atan2(north, up);
  const auto root = [&](double sum) {
    const double dec = std::remainder(sum - tilt, kRadiansPerTurn);
    const double outward = up * std::cos(dec) - north * std::sin(dec);
    return Zenith{event.ra_degrees * kRadiansPerDegree - std::atan2(east, outward), dec};
  };
  std::array roots = {root(angle), root(std::numbers::pi - angle)};
  if (std::abs(roots[1].dec) < std::abs(roots[0].dec)) std::swap(roots[0], roots[1]);
  return roots;
}

Vec3 orbit_pole(double node_radians) {
  return {std::sin(kFermiInclination) * std::sin(node_radians),
          -std::sin(kFermiInclination) * std::cos(node_radians), std::cos(kFermiInclination)};
}

Vec3 FittedOrbit::zenith(Mjd time) const {
  const double days = days_after(epoch, time);
  const double now = node + node_rate * days;
  const double along = longitude + days * (longitude_rate + days * half_acceleration) - now;
  const Vec3 to_node{std::cos(now), std::sin(now), 0};
  return std::cos(along) * to_node + std::sin(along) * cross(orbit_pole(now), to_node);
}

std::optional<FittedOrbit> fit_orbit(std::span<const ZenithFix> fixes) {
  if (fixes.size() < kFewestFixes) return std::nullopt;
  const double span_days = days_after(fixes.front().time, fixes.back().time);
  if (span_days < kShortestSpanDays) return std::nullopt;
  FittedOrbit orbit{fixes[fixes.size() / 2].time};
  find_longitude(fixes, span_days, orbit);
  find_node(fixes, orbit);
  for (const double degrees : {30, 15, 8, 4, 2, 2})
    refine(fixes, degrees * kRadiansPerDegree, orbit);

  const auto agreeing = std::ranges::count_if(fixes, [&](const ZenithFix& fix) {
    const Vec3 expected = orbit.zenith(fix.time);
    return length(nearer(fix, expected) - expected) < kAgreementRadians;
  });
  const double radius = orbit.radius_metres;
  const bool fits =
      5 * agreeing >= 4 * std::ssize(fixes) && radius > kLowestMetres && radius < kHighestMetres;
  return fits ? std::optional(orbit) : std::nullopt;
}

}  // namespace spinseek
