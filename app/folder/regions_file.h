// regions.json: how a search is cut into regions, each with a folder of its own beside it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/plan/population.h"
#include "app/plan/region.h"

namespace spinseek {

struct RegionsFile {
  u64 id = 0;                   // a hash of the inputs
  double budget = 0;            // in seconds
  std::vector<Region> regions;  // Those that are searched come first, in their order.
  Population population;

  u32 searched() const;
};

std::string format_regions(const RegionsFile& file);
// Throws InputError.
RegionsFile parse_regions(std::string_view text);

}  // namespace spinseek
