// A search as it is stored: a list of plans. A box has one, a search by regions has one for each
// region, and a survey has those of all its sources.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "app/folder/plan_file.h"
#include "app/plan/population.h"
#include "app/plan/request.h"

namespace spinseek {

// regions.json: how a search is cut into regions, each with a folder of its own beside it.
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

struct StoredPlan {
  std::filesystem::path place;         // its folder, from that of the whole search
  std::optional<PlanSummary> summary;  // A search that was killed may not have planned it yet.
};

// The search of one source's photons, which ends in one verdict.
struct StoredSource {
  std::filesystem::path place;  // its folder, from that of the whole search
  std::optional<RegionsFile> regions{};
  std::vector<StoredPlan> plans{};  // in the order that they run; none if it is not planned
  std::string fault{};              // In a survey, this says why its files could not be read.

  // The source must have plans.
  u64 id() const { return regions ? regions->id : plans.front().summary.value().id; }
  Population population() const { return regions ? regions->population : Population{}; }
};

struct StoredSearch {
  std::filesystem::path folder;
  bool is_survey = false;
  std::vector<StoredSource> sources{};  // none if the folder holds no search
};

// Throws InputError if a file that lists the plans is damaged.
StoredSearch load_search(const std::filesystem::path& folder);

// The survey whose sources lie at these places in the folder.
StoredSearch load_survey(const std::filesystem::path& folder,
                         const std::vector<std::string>& places);

// The folder of a region's plan, from the source's. `index` counts from 0.
std::filesystem::path region_place(std::size_t index);

// Does nothing if the folder already lists them.
void store_regions(const RegionsFile& regions, const std::filesystem::path& folder);

}  // namespace spinseek
