// The terms of a spin beyond F0 and F1: F2 and up, glitches, waves and IFUNC. A search applies them
// by moving each photon to where a steady pulsar would have the same phase.
#pragma once

#include <string>
#include <vector>

#include "app/timing/timing_model.h"

namespace spinseek {

// Returns those that the model has, as a message names them.
std::vector<std::string> unsteady_terms(const TimingModel& model);

TimingModel without_unsteady_terms(TimingModel model);

// Returns the model with this F0 and F1. It keeps its unsteady terms, to scale, only if that spin
// is its own or a harmonic or fraction of it.
TimingModel with_spin(TimingModel model, double f0, double f1);

// Returns the time, within half a turn of the emission, at which F0 and F1 alone give its phase.
Mjd steady_emission(const TimingModel& model, Mjd arrival);

// This is the inverse of steady_emission(), except that it does not add the orbit's delay.
Mjd unsteady_emission(const TimingModel& model, Mjd steady);

// A glitch changes a spin by less than this part of it.
inline constexpr double kSameSpin = 1e-4;

}  // namespace spinseek
