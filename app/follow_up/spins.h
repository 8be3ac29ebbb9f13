// Finds a pulsar's spin from one of its signals. A band knows only signal frequencies, and a
// pulsar's fundamental is often the faintest of its harmonics.
#pragma once

#include <functional>
#include "app/follow_up/climb.h"
#include "app/space/search_info.h"

namespace spinseek::follow {

// Returns the ranges that a signal's parameters keep to while its window grows.
Ranges signal_ranges(const Parameters& signal, const SearchInfo& search);

// Whether two signals may be harmonics or sidebands of one pulsar, seen through any templates.
bool may_be_one_pulsar(const Parameters& faint, const Parameters& bright, const SearchInfo& search);

// The likeliest spin for a signal that is coherent, at the top of its H.
Summit best_spin(const Statistic& h, const Parameters& signal, const SearchInfo& search,
                 const std::function<void()>& alive);

}  // namespace spinseek::follow
