// Finds a pulsar again in a stretch of photons, after a step in its spin.
#pragma once

#include <optional>

#include "app/photons/photon_list.h"

namespace spinseek {

struct SpinStep {
  double at_seconds = 0;  // the stretch's middle
  double hertz = 0;
  double hertz_per_second = 0;
  double log_trials = 0;

  double turns(double seconds) const {
    const double since = seconds - at_seconds;
    return since * (hertz + since * hertz_per_second / 2);
  }
};

// Returns the step that gives this harmonic the most power, among those that a glitch can cause in
// a pulsar of this spin. `direction` is +1 if the stretch follows the glitch, and else −1. Returns
// nothing if noise could have done as well.
std::optional<SpinStep> find_spin_step(const Folded& stretch, int harmonic,
                                       const std::vector<double>& spin, int direction);

}  // namespace spinseek
