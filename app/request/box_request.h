// What to search, and how finely. A range whose ends are equal fixes the value.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>
#include "app/plan/depth.h"
#include "app/plan/request.h"
#include "app/timing/mjd.h"

namespace spinseek {

// The screen takes an orbit to the third order in it.
inline constexpr double kLargestEccentricity = 0.1;

struct Gaussian {
  double value = 0;
  double sigma = 0;  // 0 fixes the value
};

struct DateGaussian {
  Mjd value;
  double sigma = 0;  // days
};

// The values are in the units of a BoxRequest's ranges.
struct Gaussians {
  std::optional<Gaussian> f0, f1, f2, braking_index, pb, a1, ecc, om;
  std::optional<DateGaussian> tasc, t0;

  // These count the priors with a sigma above 0: among a1, pb and tasc, and among the others.
  int in_orbit() const;
  int outside_orbit() const;
};

// Returns the probability that a Gaussian holds within this radius: P(χ² < sigmas²).
double share_within(double sigmas, int dimensions);
// Returns the inverse, rounded up to three decimals, since it enters a search's id.
double sigmas_holding(double share, int dimensions);

struct DateRange {
  Mjd first;
  Mjd last;
};

// A new field also goes into app/request/search_id.cpp.
struct BoxRequest {
  std::optional<Range> f0;  // Hz; default: all that pulsars have, searched by region
  std::optional<Range> f1;  // Hz/s; default: all that pulsars have, or 0 with a given window
  // At most one of these two; default: what pulsars of that spin and spin-down have.
  std::optional<Range> f2;             // Hz/s²
  std::optional<Range> braking_index;  // F2 over f1²/f0
  bool steady = false;                 // plan for a perfect clock in a fixed orbit
  std::optional<Mjd> epoch;            // default: the photons' middle day

  // Position, proper motion and orbit, unless the fields below give them.
  std::optional<std::filesystem::path> par;
  std::optional<double> ra, dec;  // degrees; default: the photons' centre
  // In place of those: a source's name in a LAT catalogue, which also has its error ellipse.
  std::optional<std::string> source;
  std::optional<std::filesystem::path> catalogue;
  // At most one of these two; either replaces the catalogue's ellipse.
  std::optional<double> sky_radius;  // arcseconds; default: the LAT's error circle
  std::optional<SkyEllipse> sky_ellipse;
  // The probability that `sky_ellipse` holds, such as 0.95. It is then scaled to `coverage`.
  std::optional<double> sky_confidence;

  std::optional<Range> pb;                    // days
  std::optional<Range> a1;                    // light-seconds
  std::optional<DateRange> tasc;              // default: any
  std::optional<Range> ecc;                   // default: only the follow-up frees it
  std::optional<Range> om;                    // the periastron, in degrees; default: any
  std::optional<DateRange> t0;                // its date, which with `om` or `tasc` gives the other
  std::optional<double> max_companion_mass;   // solar masses
  std::optional<std::filesystem::path> bank;  // of orbits, in place of all those

  // Each of these stands for the range of its name, if that is absent.
  Gaussians gaussians;
  std::optional<double> coverage;  // of their joint probability and the position's; default: 0.99
  std::optional<double> min_age;   // characteristic, in years; it narrows `f1`, or stands for it

  // Give each region of f0 and f1 a depth of its own, by how likely a pulsar is there.
  bool by_region = false;
  std::optional<std::filesystem::path> population;  // a table of pulsars; default: the LAT's

  std::vector<u32> harmonics = SearchRequest{}.harmonics;  // in any order
  double veto_below = SearchRequest{}.lowest_hertz;

  GivenDepth depth;
  std::optional<u64> max_photons;  // to screen
  int follow_up = static_cast<int>(SearchRequest{}.followed);

  // Finds what is wrong without opening a file.
  void check() const;

  bool has_regions() const { return by_region || population || !(f0 || gaussians.f0); }

  // Sorted, with no repeats.
  std::vector<u32> distinct_harmonics() const;
  // The most that `f1` may be, either way.
  double largest_f1() const;
};

// In degrees. These throw InputError, naming `ra` or `dec`.
void check_ra(double ra);
void check_dec(double dec);
void check_ellipse(const char* field, const SkyEllipse& ellipse);

}  // namespace spinseek
