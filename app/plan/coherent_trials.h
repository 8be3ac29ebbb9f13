// The trials factor of a search, from the volume of its box under the coherent metric.
#pragma once

#include <span>

#include "app/space/search_info.h"

namespace spinseek {

// Returns ln N, where N is the number of independent trials in a fully coherent search of the box.
// The follow-up can try no more than that, whatever path it takes.
double log_coherent_trials(std::span<const Photon> photons, const SearchInfo& search);

}  // namespace spinseek
