// Turns a search's sensitivity in steady noise into the limits that hold for its own photons.
#pragma once

#include <optional>

#include "app/space/search_info.h"

namespace spinseek {

struct UpperLimit {
  // This holds for every spin that was asked for. Over 1, some would be missed however strong.
  Sensitivity whole;
  // There is a part only if some of those spins allow a much better limit than the rest.
  struct Part {
    Range spins;
    Sensitivity fractions;
  };
  std::optional<Part> part;
};

// It allows for what the veto of gaps, bursts and flicker takes, and for what the clock blurs.
UpperLimit upper_limit(const SearchInfo& search);

// The same search, with the sensitivity that it has for a perfect clock in a fixed orbit.
SearchInfo for_steady_pulsars(SearchInfo search);

}  // namespace spinseek
