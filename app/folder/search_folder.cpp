#include "app/folder/search_folder.h"

#include "app/folder/plan_folder.h"
#include "app/folder/survey_files.h"
#include "app/unit/envelope.h"
#include "base/files.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRegionsFile = "regions.json";

StoredSource load_source(const fs::path& folder, const fs::path& place) {
  StoredSource source{place};
  if (const fs::path list = folder / place / kRegionsFile; is_there(list)) {
    const u32 searched = source.regions.emplace(parse_file(list, parse_regions)).searched();
    for (u32 i = 0; i < searched; ++i) {
      const fs::path own = place / region_place(i);
      source.plans.push_back({own, read_plan_summary(folder / own)});
    }
  } else if (std::optional<PlanSummary> summary = read_plan_summary(folder / place)) {
    source.plans.push_back({place, std::move(summary)});
  }
  return source;
}

}  // namespace

StoredSearch load_search(const fs::path& folder) {
  if (StoredSource source = load_source(folder, ""); !source.plans.empty()) {
    return {folder, false, {std::move(source)}};
  }
  std::vector<std::string> places;
  for (const SourceOutcome& listed : read_survey(folder)) places.push_back(listed.folder);
  return places.empty() ? StoredSearch{folder} : load_survey(folder, places);
}

StoredSearch load_survey(const fs::path& folder, const std::vector<std::string>& places) {
  StoredSearch survey{folder, true};
  for (const std::string& place : places) {
    try {
      survey.sources.push_back(load_source(folder, place));
    } catch (const InputError& error) {
      survey.sources.push_back({.place = place, .fault = error.what()});
    }
  }
  return survey;
}

fs::path region_place(std::size_t index) { return fmt::format("region-{:02}", index + 1); }

void store_regions(const RegionsFile& regions, const fs::path& folder) {
  if (!is_there(folder / kRegionsFile)) write_file(folder / kRegionsFile, format_regions(regions));
}

}  // namespace spinseek
