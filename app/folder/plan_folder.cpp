#include "app/folder/plan_folder.h"

#include <algorithm>

#include "app/unit/envelope.h"
#include "base/files.h"
#include "base/log.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSummaryFile = "plan.json";
constexpr const char* kPlanFile = "plan.bin";

bool has_whole_plan_file(const fs::path& folder) {
  return is_there(folder / kPlanFile) && is_sealed(read_file(folder / kPlanFile, kMaxContentBytes));
}

}  // namespace

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) {
    throw MachineError("{}: cannot make this folder: {}", folder.string(), error.message());
  }
  if (error) throw InputError("{}: cannot make this folder: {}", folder.string(), error.message());
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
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

std::optional<PlanSummary> read_plan_summary(const fs::path& folder) {
  if (!is_there(folder / kSummaryFile)) return std::nullopt;
  return parse_file(folder / kSummaryFile, parse_plan_summary);
}

std::optional<PlanFile> read_plan_file(const fs::path& folder) {
  if (!is_there(folder / kPlanFile)) return std::nullopt;
  return parse_if_whole(folder / kPlanFile, parse_plan_file);
}

std::optional<WorkUnit> any_unit_in(const fs::path& folder, u64 search_id) {
  std::optional<PlanFile> plan = read_plan_file(folder);
  if (plan && plan->first_unit.search.id == search_id) return std::move(plan->first_unit);
  for (const fs::path& path : files_in(folder, ".wu")) {
    std::optional<WorkUnit> unit = parse_if_whole(path, parse_work_unit);
    if (unit) return unit->search.id == search_id ? unit : std::nullopt;
  }
  return std::nullopt;
}

// plan.json comes last, since it is what says that the folder has a plan.
void PlanFolder::store(Observer& observer) const {
  make_folder(path);
  const bool is_new = !is_there(path / kSummaryFile);
  if (units && (is_new || !has_whole_plan_file(path))) {
    write_file(path / kPlanFile, format_plan_file(*units));
  }
  for (const auto& [trials, numbers] : replacements) {
    for (u32 part = 0; part < numbers.size(); ++part) {
      stop_if_cancelled(observer);
      write_file(unit_path(path, numbers[part]),
                 format_work_unit(trials.part(part, numbers.size(), numbers[part])));
    }
  }
  if (std::error_code ignored; !units) fs::remove(path / kPlanFile, ignored);  // It is damaged.
  if (is_new) write_file(path / kSummaryFile, summary.json);
}

WorkUnit PlanFolder::unit(u32 number) const {
  if (std::optional<WorkUnit> stored = stored_unit(number)) return std::move(*stored);
  if (!units) {
    throw InputError("{}: it has no {} to make unit {} from; repeat the command that began it",
                     path.string(), kPlanFile, number);
  }
  return with_file_name((path / kPlanFile).string(), [&] { return units->unit(number); });
}

bool PlanFolder::write_unit(u32 number) const {
  if (!units || stored_unit(number)) return false;
  write_file(unit_path(path, number), format_work_unit(units->unit(number)));
  return true;
}

double PlanFolder::unit_bytes() const {
  const u64 samples = units ? std::min(summary.units, 3U) : 0;
  double bytes = 0;
  for (u64 i = 0; i < samples; ++i) {
    const auto number = static_cast<u32>((2 * i + 1) * summary.units / (2 * samples));
    bytes += static_cast<double>(format_work_unit(units->unit(number)).size()) / samples;
  }
  return bytes;
}

std::optional<WorkUnit> PlanFolder::stored_unit(u32 number) const {
  const fs::path file = unit_path(path, number);
  if (path.empty() || !is_there(file)) return std::nullopt;
  std::optional<WorkUnit> unit = parse_if_whole(file, parse_work_unit);
  if (unit && (unit->search.id != summary.id || unit->number != number)) throw OtherSearch(file);
  return unit;
}

std::optional<Result> PlanFolder::stored_result(u32 number) const {
  const fs::path file = result_path(path, number);
  if (path.empty() || !is_there(file)) return std::nullopt;
  std::optional<Result> result = parse_if_whole(file, parse_result);
  if (result && (result->search.id != summary.id || result->unit_number != number)) {
    throw OtherSearch(file);
  }
  return result;
}

}  // namespace spinseek
