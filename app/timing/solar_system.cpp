#include "app/timing/solar_system.h"

#include <erfa.h>
#include <erfam.h>

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "base/parallel.h"

namespace spinseek {
namespace {

// The solar system at the start of a day, in light-seconds from the barycentre.
struct Node {
  Vec3 earth;
  Vec3 earth_per_day;
  Vec3 sun;
  double tdb_minus_tt = 0;
};

Vec3 from_au(const double* au) { return ERFA_AULT * Vec3{au[0], au[1], au[2]}; }

Node compute_node(int day) {
  double from_sun[2][3];
  double from_barycentre[2][3];
  eraEpv00(ERFA_DJM0, day, from_sun, from_barycentre);
  const Vec3 earth = from_au(from_barycentre[0]);
  return {earth, from_au(from_barycentre[1]), earth - from_au(from_sun[0]),
          eraDtdb(ERFA_DJM0, day, 0, 0, 0, 0)};
}

thread_local std::unordered_map<int, Node> known_nodes;

const Node& node_at(int day) {
  const auto [place, is_new] = known_nodes.try_emplace(day);
  if (is_new) place->second = compute_node(day);
  return place->second;
}

}  // namespace

void expect_detections(const std::set<int>& days) {
  std::vector<int> wanted;
  for (const int day : days) {
    if (day < kFirstEphemerisDay || day >= kLastEphemerisDay) continue;
    for (const int node : {day, day + 1}) {
      if (!known_nodes.contains(node) && (wanted.empty() || wanted.back() < node))
        wanted.push_back(node);
    }
  }
  const std::vector<Node> nodes =
      parallel_map(wanted.size(), [&](std::size_t i) { return compute_node(wanted[i]); });
  for (std::size_t i = 0; i < wanted.size(); ++i) known_nodes[wanted[i]] = nodes[i];
}

Detection detect(Mjd tt, Vec3 from_geocentre) {
  if (tt.day < kFirstEphemerisDay || tt.day >= kLastEphemerisDay) {
    throw InputError("MJD {} is outside the years 1900 to 2100", tt.day);
  }
  const Node& before = node_at(tt.day);
  const Node& after = node_at(tt.day + 1);
  const double u = tt.seconds / kSecondsPerDay;

  // The Earth follows the cubic through both nodes' positions and velocities.
  const Vec3 chord = after.earth - before.earth;
  const Vec3 bulge = (1 - u) * (before.earth_per_day - chord) + u * (chord - after.earth_per_day);
  const Vec3 earth = before.earth + u * chord + u * (1 - u) * bulge;
  const Vec3 velocity = (1 / kSecondsPerDay) * chord;
  const Vec3 sun = before.sun + u * (after.sun - before.sun);

  const double einstein = before.tdb_minus_tt + u * (after.tdb_minus_tt - before.tdb_minus_tt) +
                          dot(velocity, from_geocentre);
  // The ephemeris was entered with TT, but runs on TDB.
  return {tt + einstein,
          earth + einstein * velocity + from_geocentre,
          {static_cast<float>(sun.x), static_cast<float>(sun.y), static_cast<float>(sun.z)}};
}

Mjd tt_from_utc(Mjd utc) {
  int year = 0;
  int month = 0;
  int day = 0;
  double fraction = 0;
  double tai_minus_utc = 0;
  if (eraJd2cal(ERFA_DJM0 + utc.day, utc.seconds / kSecondsPerDay, &year, &month, &day,
                &fraction) != 0 ||
      year < 1960 || eraDat(year, month, day, fraction, &tai_minus_utc) < 0) {
    throw InputError("MJD {} is before UTC began", utc.day);
  }
  return utc + (tai_minus_utc + ERFA_TTMTAI);
}

Barycentring::Barycentring(const SkyPosition& position)
    : ephemeris_(position.ephemeris),
      epoch_(position.epoch),
      toward_(sky_axes(position).toward),
      motion_(motion_per_second(position)),
      inverse_distance_(position.parallax_mas * kRadiansPerMas / ERFA_AULT) {}

// For an observer at r, or s from the Sun, and a source in the direction n at the distance D, this
// is r·n − (r² − (r·n)²) / 2D + 2 T☉ ln((|s| + s·n) / AU).
double Barycentring::correction_seconds(const Detection& detection) const {
  const Vec3 toward = normalised(toward_ + (detection.time - epoch_) * motion_);
  const Vec3 observer = detection.observer;
  const double roemer = dot(observer, toward);
  const double parallax = 0.5 * inverse_distance_ * (dot(observer, observer) - roemer * roemer);

  // No ray is delayed more than one that grazes the Sun.
  constexpr double kGrazing = 1e-5;
  const Vec3 from_sun = observer - Vec3{detection.sun[0], detection.sun[1], detection.sun[2]};
  const double clearance = (length(from_sun) + dot(from_sun, toward)) / ERFA_AULT;
  const double shapiro = -2 * kSolarMassSeconds * std::log(std::max(clearance, kGrazing));
  return roemer + dot(earth_offset(ephemeris_, detection.time), toward) - parallax - shapiro;
}

Detection Barycentring::undo(Mjd arrival) const {
  // Each round gains four digits, since the Earth moves at 1e-4 c.
  Mjd tt = arrival;
  for (int round = 0; round < 2; ++round) tt = tt + (arrival - this->arrival(detect(tt)));
  Detection detection = detect(tt);
  detection.time = arrival - correction_seconds(detection);
  return detection;
}

}  // namespace spinseek
