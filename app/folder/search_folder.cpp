#include "app/folder/search_folder.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include "app/folder/plan_folder.h"
#include "app/folder/survey_files.h"
#include "app/unit/envelope.h"
#include "base/error.h"
#include "base/files.h"
#include "base/fingerprint.h"
#include "kernels/common/follow.h"

namespace spinseek {
namespace {

constexpr int kRegionsFormat = 1;

bool is_sound(const Region& region) {
  return region.f0.low > 0 && Range{region.f0.low, 1e5}.holds(region.f0.high) &&
         region.f1.low > -1 && Range{region.f1.low, 1}.holds(region.f1.high) &&
         region.harmonic >= 1 && region.harmonic <= SS_MAX_HARMONICS &&
         Range{0, 1.001}.holds(region.prior) && Range{0, 1}.holds(region.share);
}

bool is_sound(const RegionsFile& file) {
  return file.budget > 0 && file.searched() > 0 &&
         std::ranges::is_partitioned(file.regions, &Region::is_searched) &&
         std::ranges::all_of(file.regions, [](const Region& some) { return is_sound(some); }) &&
         std::ranges::all_of(file.population.pulsars,
                             [](const KnownPulsar& some) { return some.f0 > 0 && some.f1 < 0; });
}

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

u32 RegionsFile::searched() const {
  return static_cast<u32>(std::ranges::count_if(regions, &Region::is_searched));
}

std::string format_regions(const RegionsFile& file) {
  nlohmann::ordered_json json = {
      {"format", kRegionsFormat}, {"search_id", format_id(file.id)}, {"budget", file.budget}};
  for (const Region& region : file.regions) {
    json["regions"].push_back({{"f0", {region.f0.low, region.f0.high}},
                               {"f1", {region.f1.low, region.f1.high}},
                               {"harmonic", region.harmonic},
                               {"prior", region.prior},
                               {"share", region.share}});
  }
  for (const PulsarGroup& group : file.population.groups) {
    json["groups"].push_back(
        {group.share, group.x, group.y, group.sigma_x, group.sigma_y, group.correlation});
  }
  for (const KnownPulsar& pulsar : file.population.pulsars)
    json["pulsars"].push_back({pulsar.f0, pulsar.f1});
  return json.dump(1) + "\n";
}

RegionsFile parse_regions(std::string_view text) {
  RegionsFile file;
  try {
    const auto json = nlohmann::ordered_json::parse(text);
    if (json.at("format").get<double>() > kRegionsFormat)
      throw InputError("it needs a newer spinseek");
    file.id = std::stoull(json.at("search_id").get<std::string>(), nullptr, 16);
    json.at("budget").get_to(file.budget);
    for (const auto& row : json.at("regions")) {
      const auto range = [&](const char* key) {
        return Range{row.at(key).at(0), row.at(key).at(1)};
      };
      const double harmonic = std::clamp(row.at("harmonic").get<double>(), 0.0, 1e3);
      file.regions.push_back(
          {range("f0"), range("f1"), static_cast<u32>(harmonic), row.at("prior"), row.at("share")});
    }
    for (const auto& row : json.at("groups")) {
      file.population.groups.push_back(
          {row.at(0), row.at(1), row.at(2), row.at(3), row.at(4), row.at(5)});
    }
    for (const auto& row : json.at("pulsars"))
      file.population.pulsars.push_back({row.at(0), row.at(1)});
  } catch (const InputError&) {
    throw;
  } catch (const std::exception&) {
    file = {};
  }
  if (!is_sound(file)) throw InputError("it is damaged, or not spinseek's");
  return file;
}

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
