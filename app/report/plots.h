// The pictures of a folded pulsar, as HTML figures with inline SVG.
#pragma once

#include <string>

#include "app/photons/photon_list.h"

namespace spinseek {

// Pulse profile, phase against time, H against time and, for a binary, phase against orbital phase.
std::string pulsar_figures(const TimingModel& model, const Folded& folded);

}  // namespace spinseek
