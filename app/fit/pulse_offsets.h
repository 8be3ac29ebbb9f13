// How late the pulse is in each stretch of the photons: timing residuals, and arrival times.
#pragma once

#include "app/fit/pulse_template.h"
#include "app/photons/photon_list.h"

namespace spinseek {

struct PulseOffset {
  std::size_t first = 0;  // the stretch has the photons from `first` up to `end`
  std::size_t end = 0;
  std::size_t middle = 0;  // the photon nearest to where their information is centred
  double turns = 0;        // how far their phases exceed the template's, from -0.5 to 0.5
  double sigma_turns = 0;
  double log_likelihood = 0;  // at that offset, against unpulsed photons

  double confidence = 0;  // the chance that the pulse is within 4σ of it, given all stretches

  // It is neither noise nor on another peak.
  bool is_detected() const { return log_likelihood >= 4 && confidence > 0.999; }
};

// Returns how many stretches would each show the pulse clearly: at least 1, and at most `most`.
std::size_t clear_stretches(const Folded& folded, const PulseTemplate& pulse, std::size_t most);

// Cuts the photons into stretches that should show the pulse equally well, and measures each.
std::vector<PulseOffset> pulse_offsets(const Folded& folded, const PulseTemplate& pulse,
                                       std::size_t stretches);

}  // namespace spinseek
