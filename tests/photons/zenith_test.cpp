// The zenith method, against orbits that are integrated step by step.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "app/photons/spacecraft/zenith_method.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

constexpr Mjd kFirstDay{61200, 0};
constexpr double kStepSeconds = 30;

// The Earth's pull with its bulge, and a drag that lowers the orbit by 0.1 km a day.
Vec3 acceleration(Vec3 place, Vec3 velocity) {
  const double r = length(place);
  const double bulge = 1.5 * 1.08263e-3 * (6378137 / r) * (6378137 / r);
  const double sine = place.z / r;
  const double pull = -kEarthGm / (r * r * r);
  return pull * (1 + bulge * (1 - 5 * sine * sine)) * place +
         Vec3{0, 0, 2 * pull * bulge * place.z} - (100 / kSecondsPerDay / (2 * r)) * velocity;
}

// By Runge and Kutta's rule, with Fermi's tilt and about its eccentricity.
std::vector<Vec3> orbit(double kilometres, double days) {
  const double tilt = 25.6 * kRadiansPerDegree;
  Vec3 place{1000 * kilometres * (1 - 0.0002), 0, 0};
  Vec3 velocity =
      std::sqrt(kEarthGm / (1000 * kilometres)) * 1.0015 * Vec3{0, std::cos(tilt), std::sin(tilt)};
  std::vector<Vec3> places(static_cast<std::size_t>(days * kSecondsPerDay / kStepSeconds));
  for (Vec3& kept : places) {
    kept = place;
    constexpr double h = kStepSeconds;
    const Vec3 a1 = acceleration(place, velocity);
    const Vec3 v2 = velocity + h / 2 * a1;
    const Vec3 a2 = acceleration(place + h / 2 * velocity, v2);
    const Vec3 v3 = velocity + h / 2 * a2;
    const Vec3 a3 = acceleration(place + h / 2 * v2, v3);
    const Vec3 v4 = velocity + h * a3;
    const Vec3 a4 = acceleration(place + h * v3, v4);
    place = place + h / 6 * (velocity + 2 * (v2 + v3) + v4);
    velocity = velocity + h / 6 * (a1 + 2 * (a2 + a3) + a4);
  }
  return places;
}

// Photons from within 3° of the source, while it is clear of the Earth. `row` is the orbit's step.
std::vector<Event> photons(const std::vector<Vec3>& places, const SkyPosition& source,
                           double per_day, std::mt19937_64& random) {
  std::uniform_real_distribution<double> uniform(0, 1);
  const SkyAxes axes = sky_axes(source);
  const auto degrees = [](double radians) {
    return static_cast<float>(radians / kRadiansPerDegree);
  };
  std::vector<Event> events;
  while (static_cast<double>(events.size()) <
         per_day * static_cast<double>(places.size()) * kStepSeconds / kSecondsPerDay) {
    const auto step = static_cast<std::uint32_t>(random() % places.size());
    const double offset = 3 * kRadiansPerDegree * std::sqrt(uniform(random));
    const double bearing = kRadiansPerTurn * uniform(random);
    const Vec3 photon = normalised(
        axes.toward + offset * (std::sin(bearing) * axes.east + std::cos(bearing) * axes.north));
    const SkyAxes local = sky_axes(position_toward(places[step]));
    const SkyPosition seen = position_toward(photon);
    const Event event{
        .time = kFirstDay + step * kStepSeconds,
        .row = step,
        .ra_degrees = static_cast<float>(seen.ra_degrees),
        .dec_degrees = static_cast<float>(seen.dec_degrees),
        .zenith_degrees = degrees(angle_radians(photon, local.toward)),
        .azimuth_degrees = degrees(std::atan2(dot(photon, local.east), dot(photon, local.north)))};
    if (event.zenith_degrees < 105) events.push_back(event);
  }
  std::ranges::sort(events, {}, &Event::row);
  return events;
}

struct Errors {
  double rms_microseconds = 0;
  std::size_t guessed = 0;
};

Errors errors(const std::vector<Vec3>& places, const SkyPosition& source,
              const std::vector<Event>& events) {
  ZenithTrack track;
  track.learn(events);
  double squares = 0;
  std::size_t guessed = 0;
  for (const Event& event : events) {
    const ZenithTrack::Place found = track.place(event);
    squares += std::pow(dot(found.metres - places[event.row], sky_axes(source).toward), 2);
    guessed += found.is_guessed ? 1 : 0;
  }
  return {1e6 / kMetresPerLightSecond * std::sqrt(squares / static_cast<double>(events.size())),
          guessed};
}

TEST_CASE("three photons a day give the spacecraft's place, at any height and declination") {
  std::mt19937_64 random(1);
  for (const double kilometres : {6800, 6845, 6890, 6930}) {
    const std::vector<Vec3> places = orbit(kilometres, 100);
    double worst = 0;
    for (int dec = -90; dec <= 90; dec += 5) {
      const SkyPosition source{.ra_degrees = static_cast<double>(random() % 360),
                               .dec_degrees = 1.0 * dec};
      const Errors found = errors(places, source, photons(places, source, 3, random));
      INFO(kilometres, " km, declination ", dec);
      CHECK(found.rms_microseconds < 25);
      CHECK(found.guessed == 0);
      worst = std::max(worst, found.rms_microseconds);
    }
    MESSAGE(fmt::format("{} km: {:.1f} µs rms at the worst declination", kilometres, worst));
  }
}

TEST_CASE("so do many photons in one day, or one a day") {
  std::mt19937_64 random(2);
  const SkyPosition source{.ra_degrees = 80, .dec_degrees = 20};
  for (const auto& [days, per_day] : {std::pair(1, 3000), std::pair(100, 1)}) {
    const std::vector<Vec3> places = orbit(6800, days);
    CHECK(errors(places, source, photons(places, source, per_day, random)).rms_microseconds < 25);
  }
}

TEST_CASE("photons too few for a fit are marked") {
  std::mt19937_64 random(3);
  const SkyPosition source{.ra_degrees = 80, .dec_degrees = 20};
  const std::vector<Vec3> places = orbit(6800, 1);
  CHECK(errors(places, source, photons(places, source, 5, random)).guessed == 5);
}

}  // namespace
}  // namespace spinseek
