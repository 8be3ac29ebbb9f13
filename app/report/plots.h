// The figures of a report, as HTML with SVG in it.
#pragma once

#include <string>
#include "app/fit/last_fit.h"
#include "app/merge/merger.h"
#include "app/photons/photon_list.h"
#include "app/plan/population.h"

namespace spinseek {

// Draws the profile, and phase and H against time; for a binary, also phase against the orbit.
std::string pulsar_figures(const TimingModel& model, const Folded& folded);

// Draws the profile in each band of energy that has enough of the weight, if there are several.
std::string energy_figures(const Folded& folded);
// Draws the timing residuals and any timing noise that the solution has.
std::string timing_figures(const LastFit& fit, const Folded& folded);

// Draws how many candidates reach each S, beside how many cells noise would lift so high.
std::string statistic_figure(const Findings& findings, const UnitPhotons& photons);

// A figure for each harmonic that has regions, with the known pulsars on it.
std::string depth_figures(const Findings& findings, const Population& population);

}  // namespace spinseek
