// From a search's sensitivity in steady noise to the limits that hold in its own photons.
#pragma once

#include <optional>

#include "app/space/search_info.h"

namespace spinseek {

struct UpperLimit {
  // For every spin that was asked for. Over 1, some would be missed however strong.
  Sensitivity whole;
  // Only if the photons or the search allow a much better one for some of those spins.
  struct Part {
    Range spins;
    Sensitivity fractions;
  };
  std::optional<Part> part;
};

// It allows for what the veto of gaps, bursts and flicker takes, and for what the clock blurs.
UpperLimit upper_limit(const SearchInfo& search);

}  // namespace spinseek
