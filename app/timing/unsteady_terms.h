// The terms of a spin beyond F0 and F1: F2 and up, glitches, waves and IFUNC. A search applies them
// by moving each photon to where a steady pulsar would have the same phase.
#pragma once

#include <string>
#include <vector>

#include "app/timing/timing_model.h"

namespace spinseek {

// Those that it has, as a message names them.
std::vector<std::string> unsteady_terms(const TimingModel& model);

TimingModel without_unsteady_terms(TimingModel model);

// The model with this F0 and F1. It keeps its unsteady terms, to scale, only if that spin is its
// own or a harmonic or fraction of it.
TimingModel with_spin(TimingModel model, double f0, double f1);

// Within half a turn of its true emission: when F0 and F1 alone give this arrival's phase.
Mjd steady_emission(const TimingModel& model, Mjd arrival);

// The inverse, but for the orbit's delay.
Mjd unsteady_emission(const TimingModel& model, Mjd steady);

// A glitch changes a spin by less than this part of it.
inline constexpr double kSameSpin = 1e-4;

}  // namespace spinseek
