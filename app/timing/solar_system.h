// From an observer near the Earth to the solar system's barycentre.
#pragma once

#include <array>
#include <optional>

#include "app/timing/sky.h"

namespace spinseek {

inline constexpr double kMetresPerLightSecond = 299792458;

// The years for which ERFA's Earth ephemeris holds: 1900 to 2100.
inline constexpr int kFirstEphemerisDay = 15021;
inline constexpr int kLastEphemerisDay = 88068;

// When and where a photon was detected: all that barycentring needs, whatever the sky position.
struct Detection {
  Mjd time;                    // TDB, at the observer
  Vec3 observer;               // from the barycentre, in light-seconds
  std::array<float, 3> sun{};  // likewise
};

// ERFA's Earth and its TDB - TT. They are interpolated, so calls in time order are far the fastest.
class EarthEphemeris {
 public:
  // For an observer this many light-seconds from the Earth's centre, whose clock shows TT.
  Detection detection(Mjd tt, Vec3 from_geocentre = {});

 private:
  struct Node {
    Vec3 earth;
    Vec3 earth_velocity;
    Vec3 sun;
    double tdb_minus_tt = 0;
  };
  static Node node_at(int day);

  std::optional<int> day_;
  std::array<Node, 4> nodes_{};  // from the day before `day_`
};

// The Roemer, parallax and solar Shapiro delays for one source, which may move.
class Barycentring {
 public:
  explicit Barycentring(const SkyPosition& position);

  // What to add to the time at the observer.
  double correction_seconds(const Detection& detection) const;
  Mjd arrival(const Detection& detection) const {
    return detection.time + correction_seconds(detection);
  }

  // The detection at the Earth's centre that arrives at the barycentre at this time.
  Detection undo(Mjd arrival, EarthEphemeris& ephemeris) const;

 private:
  Mjd epoch_;
  Vec3 toward_;
  Vec3 motion_;              // radians per second
  double inverse_distance_;  // per light-second
};

}  // namespace spinseek
