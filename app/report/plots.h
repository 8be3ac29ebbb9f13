// The pictures of a folded pulsar, as HTML figures with inline SVG.
#pragma once

#include <string>

#include "app/photons/photon_list.h"

namespace spinseek {

// Draws the profile, and phase and H against time; for a binary, also phase against the orbit.
std::string pulsar_figures(const TimingModel& model, const Folded& folded);

}  // namespace spinseek
