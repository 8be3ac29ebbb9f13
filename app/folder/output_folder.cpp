#include "app/folder/output_folder.h"

#include <algorithm>
#include <cmath>
#include "app/folder/plan_folder.h"
#include "app/folder/report_files.h"
#include "app/folder/survey_files.h"
#include "base/error.h"
#include "base/log.h"
#include "base/outputs.h"
#include "base/text.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

// Units, results and the lists of plans are not among these, since no other file can pass for one.
std::vector<Output> replaceable_files(const fs::path& folder) {
  constexpr std::string_view kNames =
      "result.json report.html survey.csv survey.json survey.html plan.bin merge.state log.txt";
  std::vector<Output> files;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    if (is_one_of(name, kNames) || name.starts_with("candidate-")) files.push_back({entry.path()});
  }
  return files;
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, const std::vector<fs::path>& inputs, Observer& observer)
    : path_(std::move(path)) {
  constexpr double kSecondsBetweenTries = 0.1;
  if (path_.empty()) throw InputError("`out`: name a folder");
  if (!inputs.empty()) check_collisions(replaceable_files(path_), inputs);
  std::error_code ignored;
  for (fs::path up = path_; up.has_relative_path() && !fs::exists(up, ignored);
       up = up.parent_path()) {
    made_.push_back(up);
  }
  lock_.emplace(path_ / ".lock");
  // The command that holds the lock may remove the folder as it ends.
  for (bool has_waited = false; make_folder(path_), !lock_->try_take(); has_waited = true) {
    if (!has_waited) log::info("{}: waiting for another spinseek that works there", path_.string());
    stop_if_cancelled(observer);
    platform::sleep(kSecondsBetweenTries);
  }
}

OutputFolder::~OutputFolder() {
  lock_.reset();
  std::error_code not_empty;
  for (const fs::path& folder : made_) fs::remove(folder, not_empty);
}

void OutputFolder::claim(u64 search_id) const { claim_for(search_id); }

void OutputFolder::claim_for_survey() const { claim_for(std::nullopt); }

// A survey has no id of its own, since rows may be added to it. Each of its sources has a guard.
void OutputFolder::claim_for(std::optional<u64> search_id) const {
  if (holds_survey(path_)) {
    if (search_id) throw OtherSearch(path_);
    return;
  }
  const StoredSearch stored = load_search(path_);
  const std::optional<u64> held =
      stored.sources.empty() ? reported_search(path_) : stored.sources.front().id();
  if (held && held != search_id) throw OtherSearch(path_);
}

namespace fs = std::filesystem;

std::string format_bytes(double bytes) {
  for (const char* unit : {"kB", "MB", "GB", "TB"}) {
    bytes /= 1000;
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
  }
  return fmt::format("{:.3g} PB", bytes / 1000);
}

double bytes_on_disk(u64 files, double bytes_each) {
  constexpr double kBlockBytes = 4096;
  return static_cast<double>(files) * std::ceil(bytes_each / kBlockBytes) * kBlockBytes;
}

void check_space(const fs::path& folder, double bytes, const std::string& advice) {
  std::error_code error;
  fs::path place = fs::absolute(folder, error);
  while (place.has_relative_path() && !fs::exists(place, error)) place = place.parent_path();
  const fs::space_info space = fs::space(place, error);
  // Some network file systems report no size at all.
  if (error || space.capacity == 0 || bytes <= static_cast<double>(space.available)) return;
  throw MachineError("{}: the work units need about {}, and the disk has {} free; {}",
                     folder.string(), format_bytes(bytes),
                     format_bytes(static_cast<double>(space.available)), advice);
}

}  // namespace spinseek
