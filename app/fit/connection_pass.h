// One attempt to connect a pulsar's phase: outward from the best stretch, across any glitches, for
// one pulse template and one strength of timing noise.
#pragma once

#include "app/fit/connection.h"
#include "app/fit/model_choice.h"

namespace spinseek {

// What all attempts share.
struct ConnectionScene {
  const Design& design;
  const Folded& folded;  // by the guess
  const std::vector<double>& spin;
  Coherence coherence;
  bool may_glitch = true;
};

// `offset_turns` is about what brings the best stretch to the template.
Connection connection_pass(const ConnectionScene& scene, const Priors& priors,
                           const PulseTemplate& pulse, double offset_turns);

}  // namespace spinseek
