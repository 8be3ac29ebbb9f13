// One attempt to connect a pulsar's phase: outward from the best stretch, across any glitches, for
// one pulse template and one strength of timing noise.
#pragma once

#include "app/fit/connection.h"
#include "app/fit/model_choice.h"

namespace spinseek {

struct PassInputs {
  const Design& design;
  const Folded& folded;  // with the phases of the guess
  const std::vector<double>& spin;
  Coherence coherence;
  bool may_glitch = true;
};

// Adding `offset_turns` to the phases should roughly align the best stretch with the template.
Connection connection_pass(const PassInputs& inputs, const Priors& priors,
                           const PulseTemplate& pulse, double offset_turns);

}  // namespace spinseek
