#include "app/photons/spacecraft/spacecraft.h"

#include <random>

#include "app/photons/spacecraft/zenith_method.h"
#include "app/photons/weights/weighting.h"
#include "base/error.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

constexpr Mjd kStart{58000, 0};

// A Kepler orbit with Fermi's size, tilt and precession.
Vec3 true_place(double seconds, double eccentricity) {
  constexpr double kAxis = 6.912e6;
  const double mean = 1.002 * std::sqrt(kEarthGm / (kAxis * kAxis * kAxis)) * seconds;
  double anomaly = mean;
  for (int round = 0; round < 8; ++round) anomaly = mean + eccentricity * std::sin(anomaly);
  const double node = 1 - 6.75 * kRadiansPerDegree * seconds / kSecondsPerDay;
  const double tilt = 25.6 * kRadiansPerDegree;
  const Vec3 to_node{std::cos(node), std::sin(node), 0};
  const Vec3 across{-std::sin(node) * std::cos(tilt), std::cos(node) * std::cos(tilt),
                    std::sin(tilt)};
  return kAxis * ((std::cos(anomaly) - eccentricity) * to_node +
                  std::sqrt(1 - eccentricity * eccentricity) * std::sin(anomaly) * across);
}

TEST_CASE("a track is exact between samples, and honest about gaps") {
  constexpr double kEccentricity = 0.0012;
  std::vector<SpacecraftTrack::Sample> samples;
  for (int seconds = 12000; seconds >= 0; seconds -= 30) {
    if ((seconds > 1500 && seconds < 3000) || (seconds > 6000 && seconds < 9000)) continue;
    const Vec3 place = true_place(seconds, kEccentricity);
    samples.push_back(
        {kStart - SpacecraftTrack::kOrigin + seconds,
         {static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(place.z)}});
  }
  samples.push_back(samples[7]);
  const SpacecraftTrack track(samples);
  const auto error_metres = [&track](double seconds) {
    return length(track.at(kStart + seconds).metres - true_place(seconds, kEccentricity));
  };
  for (const double seconds : {0.0, 15.0, 1234.5, 1529.0, 2980.0, 6029.0, 8990.0, 12029.0}) {
    INFO(seconds);
    CHECK(error_metres(seconds) < 100);
    CHECK(!track.at(kStart + seconds).in_gap);
  }
  CHECK(track.at(kStart + 2250).in_gap);
  CHECK(error_metres(2250) < 18000);
  for (const double seconds : {-100.0, 7500.0, 12100.0})
    CHECK_THROWS_AS(track.at(kStart + seconds), InputError);
}

TEST_CASE("the zenith method finds the spacecraft for a source anywhere") {
  std::mt19937_64 random(3);
  std::uniform_real_distribution<double> uniform(0, 1);
  for (const double dec : {-87.0, -75.0, -45.0, -20.0, 0.0, 10.0, 26.0, 60.0}) {
    const Vec3 source = direction_of(80, dec);
    std::vector<Event> events;
    for (double seconds = 0; events.size() < 1000; seconds += 20000 * uniform(random)) {
      const SkyAxes local = sky_axes(position_toward(true_place(seconds, 0)));
      const SkyPosition seen{.ra_degrees = 78 + 4 * uniform(random),
                             .dec_degrees = dec - 2 + 4 * uniform(random)};
      const Vec3 photon = sky_axes(seen).toward;
      const auto degrees = [](double radians) {
        return static_cast<float>(radians / kRadiansPerDegree);
      };
      const Event event{.time = kStart + seconds,
                        .ra_degrees = static_cast<float>(seen.ra_degrees),
                        .dec_degrees = static_cast<float>(seen.dec_degrees),
                        .zenith_degrees = degrees(angle_radians(photon, local.toward)),
                        .azimuth_degrees =
                            degrees(std::atan2(dot(photon, local.east), dot(photon, local.north)))};
      if (event.zenith_degrees < 105) events.push_back(event);
    }
    ZenithTrack track;
    track.learn(events);
    double worst_metres = 0;
    for (const Event& event : events) {
      const Vec3 error = track.place(event).metres - true_place(event.time - kStart, 0);
      worst_metres = std::max(worst_metres, std::abs(dot(error, source)));
    }
    INFO(dec);
    CHECK(worst_metres < 12000);
  }
}

TEST_CASE("psf weights follow Bruel's formula") {
  CHECK(psf_sigma_degrees(100) == doctest::Approx(1.81522));
  CHECK(psf_weight(1000, 0, 3) == doctest::Approx(1));
  CHECK(psf_weight(1000, 2 * psf_sigma_degrees(1000), 3.5) == doctest::Approx(std::exp(-0.5) / 4));
}

}  // namespace
}  // namespace spinseek
