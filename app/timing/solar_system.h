// From an observer near the Earth to the solar system's barycentre.
#pragma once

#include <array>
#include <set>

#include "app/timing/sky.h"

namespace spinseek {

inline constexpr double kMetresPerLightSecond = 299792458;
inline constexpr double kSolarMassSeconds = 4.925490947641e-6;  // G M / c³
inline constexpr double kEarthGm = 3.986004418e14;              // m³/s²

// ERFA's Earth ephemeris holds from 1900 to 2100.
inline constexpr int kFirstEphemerisDay = 15021;
inline constexpr int kLastEphemerisDay = 88068;

// When and where a photon was detected: all that barycentring needs, whatever the sky position.
struct Detection {
  Mjd time;                    // TDB, at the observer
  Vec3 observer;               // from ERFA's barycentre, in light-seconds
  std::array<float, 3> sun{};  // likewise
};

// The observer is this many light-seconds from the Earth's centre, and its clock shows TT. Throws
// InputError outside the ephemeris. ERFA is called once for each day, and interpolated to 0.4 µs.
Detection detect(Mjd tt, Vec3 from_geocentre = {});

// Makes those calls of ERFA for these MJDs now, on all the threads that are allowed.
void expect_detections(const std::set<int>& days);

// Throws InputError before 1960.
Mjd tt_from_utc(Mjd utc);

// The Roemer, parallax and solar Shapiro delays for one source, which may move.
class Barycentring {
 public:
  explicit Barycentring(const SkyPosition& position);

  // Returns what to add to the time at the observer.
  double correction_seconds(const Detection& detection) const;
  Mjd arrival(const Detection& detection) const {
    return detection.time + correction_seconds(detection);
  }

  // Returns the detection at the Earth's centre that arrives at the barycentre at this time.
  Detection undo(Mjd arrival) const;

 private:
  Ephemeris ephemeris_;
  Mjd epoch_;
  Vec3 toward_;
  Vec3 motion_;              // radians per second
  double inverse_distance_;  // per light-second
};

}  // namespace spinseek
