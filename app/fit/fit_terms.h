// The terms of a timing model that the last fit may free.
#pragma once

#include <string>
#include <vector>

#include "app/fit/unit_photons.h"

namespace spinseek {

// East and north are in radians, and their motions in radians a second. For an ELL1 orbit the
// shape terms are EPS1 and EPS2; for the others, the eccentricity and the periastron's angle.
enum class Term {
  f0,
  f1,
  f2,
  east,
  north,
  east_motion,
  north_motion,
  a1,
  fb0,
  node,
  shape1,
  shape2,
  fb1
};
inline constexpr std::size_t kTermCount = 13;

// The model's position must be at its epoch.
void shift_term(TimingModel& model, Term term, double change);

// What a change of 1 in the term adds to each photon's phase, in turns.
std::vector<double> phase_slopes(const TimingModel& model, Term term, const UnitPhotons& photons,
                                 const std::vector<Mjd>& arrivals);

struct ParUncertainty {
  std::string key;
  double sigma = 0;  // in the par file's unit
};
ParUncertainty par_uncertainty(const TimingModel& model, Term term, double sigma);

}  // namespace spinseek
