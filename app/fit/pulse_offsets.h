// How late the pulse is in each stretch of the photons: timing residuals, and arrival times.
#pragma once

#include "app/fit/pulse_template.h"
#include "app/photons/photon_list.h"

namespace spinseek {

struct PulseOffset {
  std::size_t first = 0;  // of its photons
  std::size_t end = 0;
  std::size_t middle = 0;  // the one nearest to where their information is centred
  double turns = 0;        // by which their phases exceed the template's, from -0.5 to 0.5
  double sigma_turns = 0;
  double log_likelihood = 0;  // there, against unpulsed photons

  // Below this, noise often puts a higher peak at another phase.
  bool is_detected() const { return log_likelihood >= 4; }
};

// As many stretches as each show the pulse clearly: at least 1, and at most `most`.
std::size_t clear_stretches(const Folded& folded, const PulseTemplate& pulse, std::size_t most);

// For stretches that are expected to show it equally well.
std::vector<PulseOffset> pulse_offsets(const Folded& folded, const PulseTemplate& pulse,
                                       std::size_t stretches);

}  // namespace spinseek
