// The pictures of a timing solution and of a search's statistic, as HTML figures with inline SVG.
#pragma once

#include <string>

#include "app/fit/last_fit.h"
#include "app/merge/merger.h"

namespace spinseek {

// Draws the timing residuals and any timing noise that the solution has.
std::string timing_figures(const LastFit& fit, const Folded& folded);

// Draws how many candidates reach each S, beside how many cells noise would lift so high.
std::string statistic_figure(const Findings& findings, const UnitPhotons& photons);

}  // namespace spinseek
