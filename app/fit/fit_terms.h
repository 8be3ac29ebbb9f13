// The terms of a timing model that a fit may free, and what each does to a model.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "app/timing/timing_model.h"
#include "base/range.h"

namespace spinseek {

enum class Term {
  offset,  // added to all phases, in turns
  f0,
  f1,
  f2,
  f3,
  position,       // east and north, in radians
  proper_motion,  // east and north, in radians a second
  a1,
  node,  // in orbits
  fb0,
  fb1,
  eccentricity,  // EPS1 and EPS2, in any model of the orbit
  spin_noise,    // sines and cosines, in turns
  orbit_noise,   // sines and cosines, in orbits
  glitch,        // steps in phase and in frequency
  glitch_f1,
  glitch_decay,
};
inline constexpr std::size_t kTermCount = static_cast<std::size_t>(Term::glitch_decay) + 1;

// The names are those of the flags and the JSON.
const char* term_name(Term term);
std::optional<Term> term_named(std::string_view name);
// Returns the keys that a term frees in a par file, for any model of the orbit, between spaces.
const char* par_keys(Term term);

struct Freedom {
  // A tested term is freed only if the photons call for it.
  enum Mode { tested, free, fixed } mode = tested;
  double sigma = 0;         // the width of a free term's prior, in the unit above; 0 if unknown
  double second_sigma = 0;  // that of its second part, such as north, if it differs
  // A par file gives its uncertainty, at that file's epoch. If it is free, that is its prior unless
  // the photons call for a wider one.
  bool is_known = false;
};

class Freedoms {
 public:
  Freedom& operator[](Term term) { return terms_[static_cast<std::size_t>(term)]; }
  const Freedom& operator[](Term term) const { return terms_[static_cast<std::size_t>(term)]; }

 private:
  std::array<Freedom, kTermCount> terms_{};
};

// These add Σ d_n tⁿ / n! to the spin's or the orbit's phase, where d_n are the derivatives and t
// is the seconds since `about`. The spin has no term for a constant, so it drops that.
void add_turns(TimingModel& model, Mjd about, const std::vector<double>& derivatives);
void add_orbits(Orbit& orbit, Mjd about, const std::vector<double>& derivatives);

// Returns the same orbit, with its epoch moved by whole orbits to near this date.
Orbit counted_from(Orbit orbit, Mjd date);
// Adds to e sin ω and e cos ω, in any model of the orbit, and keeps the ascending node.
void add_eccentricity(Orbit& orbit, double eps1, double eps2);
void add_angles(SkyPosition& position, double east_radians, double north_radians);

// tempo2's ELL1 is of first order in the eccentricity. Where the second shows, this returns DD.
Orbit portable_orbit(const Orbit& orbit, double spin_hertz);

}  // namespace spinseek
