// The timing solution of a significant candidate, in double precision on the astronomer's machine.
#pragma once

#include <string>
#include <vector>

#include "app/fit/fit_terms.h"

namespace spinseek {

struct LastFit {
  TimingModel model;
  std::vector<ParUncertainty> uncertainties;  // of the terms that were free
  double h = 0;
};

// Fits what the search varied, and frees each other group of terms that the photons call for.
LastFit last_fit(const TimingModel& start, const Box& box, const UnitPhotons& photons);

// With fit flags and uncertainties.
std::string format_fitted_par(const LastFit& fit);

}  // namespace spinseek
