#include "app/folder/plan_folder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* kPlanFile = "plan.json";
constexpr u64 kLargestPlanFile = 1 << 16;

void read_version_2(const Json& json, SavedPlan& saved) {
  Depth& depth = saved.depth;
  depth.scoring = 2;
  json.at("max_pairs").get_to(depth.max_pairs);
  json.at("comb").get_to(depth.comb_width);
  json.at("cascade").get_to(depth.entry);
  depth.mismatch = json.at("mismatch").get<double>();
  depth.band_fraction = json.value("band_fraction", SearchRequest{}.band_fraction);
  depth.log2_cells = std::countr_zero(saved.transform_size);
  if (depth.max_pairs == 0 || !is_comb_width(depth.comb_width) || !kEntries.holds(depth.entry) ||
      !kMismatches.holds(*depth.mismatch) || !kBandFractions.holds(*depth.band_fraction) ||
      *depth.log2_cells < kMinLog2Cells || *depth.log2_cells > kMaxLog2Cells) {
    throw std::out_of_range("plan");
  }
}

}  // namespace

std::string plan_json(const Plan& plan, const std::optional<DeviceSpeed>& here) {
  const SearchInfo& search = plan.search();
  const SearchSummary& summary = search.summary;
  const TaskShape& shape = plan.layout().shape;
  Json seconds = {{kH100.name, plan.seconds(kH100)}, {kCpuCore.name, plan.seconds(kCpuCore)}};
  if (here) seconds[std::string(here->name)] = plan.seconds(*here);
  const Json json = {{"search_id", fmt::format("{:016x}", search.id)},
                     {"scoring", plan.scoring_version()},
                     {"units", search.unit_count},
                     {"window", summary.window_seconds},
                     {"photons", summary.photons},
                     {"screened_photons", summary.screened_photons},
                     {"pairs", static_cast<u64>(shape.pairs)},
                     {"max_pairs", plan.depth().max_pairs},
                     {"comb", plan.depth().comb_width},
                     {"cascade", plan.depth().entry},
                     {"mismatch", summary.mismatch},
                     {"band_fraction", plan.band_fraction()},
                     {"transform_size", 1U << shape.log2_cells},
                     {"bands", plan.layout().bands.size()},
                     {"trials", std::round(summary.trials)},
                     {"cells", std::round(summary.cells)},
                     {"seconds", seconds},
                     {"amplitude", plan.least_amplitude()},
                     {"sensitivity",
                      {{"sinusoid", summary.sensitivity.sinusoid},
                       {"narrow", summary.sensitivity.narrow},
                       {"double", summary.sensitivity.double_peak}}}};
  return json.dump(2) + "\n";
}

std::optional<SavedPlan> read_saved_plan(const fs::path& folder) {
  const fs::path path = folder / kPlanFile;
  std::error_code ignored;
  if (folder.empty() || !fs::exists(path, ignored)) return std::nullopt;
  const std::string text = read_file(path, kLargestPlanFile);
  try {
    const Json json = Json::parse(text);
    SavedPlan saved;
    saved.id = std::stoull(json.at("search_id").get<std::string>(), nullptr, 16);
    if (json.contains("scoring")) saved.scoring = json.at("scoring").get<u32>();
    json.at("units").get_to(saved.units);
    json.at("window").get_to(saved.depth.window_seconds);
    json.at("screened_photons").get_to(saved.screened_photons);
    json.at("transform_size").get_to(saved.transform_size);
    json.at("bands").get_to(saved.bands);
    json.at("trials").get_to(saved.trials);
    if (saved.scoring > 1U) read_version_2(json, saved);
    if (saved.units == 0 || saved.scoring == 0U || saved.screened_photons < 2 ||
        saved.depth.window_seconds <= 0 || saved.depth.window_seconds > 0x1p28) {
      throw std::out_of_range("plan");
    }
    return saved;
  } catch (const std::exception&) {
    throw InputError("{}: it is damaged, or not spinseek's; remove it or choose another `out`",
                     path.string());
  }
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) {
    throw MachineError("{}: cannot make this folder: {}", folder.string(), error.message());
  }
  if (error) throw InputError("{}: cannot make this folder: {}", folder.string(), error.message());
}

void save_plan(const Plan& plan, const fs::path& folder) {
  make_folder(folder);
  if (!read_saved_plan(folder)) write_file(folder / kPlanFile, plan_json(plan));
}

std::vector<fs::path> files_in(const fs::path& folder, const char* extension) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

fs::path unit_path(const fs::path& folder, u32 number) {
  return folder / fmt::format("unit-{:05}.wu", number);
}

fs::path result_path(const fs::path& folder, u32 number) {
  return unit_path(folder, number).replace_extension(".result");
}

}  // namespace spinseek
