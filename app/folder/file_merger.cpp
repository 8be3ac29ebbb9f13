#include "app/folder/file_merger.h"

#include <algorithm>

#include "app/folder/plan_folder.h"
#include "app/unit/envelope.h"
#include "app/unit/result.h"
#include "app/version/version.h"
#include "base/clock.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStateFile = "merge.state";
constexpr std::size_t kFilesWorthSaving = 100;
constexpr Seconds kBetweenSaves = 60;

void check_out(const fs::path& out, const SearchInfo& search) {
  if (const auto saved = read_saved_plan(out); saved && saved->id != search.id) {
    throw InputError("{}: it holds another search; choose another `out`", out.string());
  }
}

}  // namespace

FileMerger::FileMerger(const ResultFiles& files, std::optional<fs::path> out)
    : files_(files), out_(std::move(out)), unit_of_(files.size()) {
  if (std::error_code ignored; !out_ || !fs::exists(*out_ / kStateFile, ignored)) return;
  try {
    resume(*out_ / kStateFile);
  } catch (const InputError& error) {
    log::warning("{}; all results are read again", error.what());
  }
}

void FileMerger::resume(const fs::path& path) {
  MergeState state = parse_file(path, parse_merge_state);
  std::vector<MergedFile>& known = state.files;
  std::ranges::sort(known, {}, &MergedFile::stamp);
  std::vector<bool> still_given(known.size());
  std::vector<std::optional<u32>> unit_of(files_.size());
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const u64 stamp = files_.stamp(i);
    if (stamp == 0) continue;
    auto file = std::ranges::lower_bound(known, stamp, {}, &MergedFile::stamp);
    for (; file != known.end() && file->stamp == stamp; ++file) {
      still_given[file - known.begin()] = true;
      unit_of[i] = file->unit;
    }
  }
  if (state.program != version_text("spinseek") || std::ranges::count(still_given, false) > 0) {
    log::info("{}: it is of other files or another version, so all results are read again",
              path.string());
    return;
  }
  log::info("resumed: {} of {} results were already merged", known.size(), files_.size());
  merger_ = Merger(std::move(state.tally));
  unit_of_ = std::move(unit_of);
}

void FileMerger::save() {
  if (!out_ || unsaved_ < kFilesWorthSaving) return;
  unsaved_ = 0;
  std::vector<MergedFile> merged;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (const std::optional<u32> unit = unit_of_[i]) merged.push_back({files_.stamp(i), *unit});
  }
  try {
    make_folder(*out_);
    write_file(*out_ / kStateFile,
               format_merge_state(version_text("spinseek"), merged, merger_.tally()));
  } catch (const Error& error) {
    log::warning("{}; the next merge will read these results again", error.what());
  }
}

std::string FileMerger::name_of_unit(u32 unit) const {
  const auto found = std::find(unit_of_.begin(), unit_of_.end(), unit);
  return found != unit_of_.end() ? files_.path(found - unit_of_.begin()).string()
                                 : fmt::format("the given result of unit {}", unit);
}

void FileMerger::add(const Result& result, const std::string& name) {
  if (out_ && merger_.tally().fingerprints.empty()) check_out(*out_, result.search);
  if (!merger_.add(result, name, [this](u32 unit) { return name_of_unit(unit); })) {
    log::info("{}: a duplicate of the result of unit {}, counted once", name, result.unit_number);
  }
}

void FileMerger::read_new(Observer& observer) {
  const auto to_read = static_cast<std::size_t>(std::ranges::count(unit_of_, std::optional<u32>()));
  std::size_t read = 0;
  Seconds next_save = system_clock().now() + kBetweenSaves;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (unit_of_[i]) continue;
    stop_if_cancelled(observer);
    const fs::path path = files_.path(i);
    const Result result = read_result(path);
    add(result, path.string());
    unit_of_[i] = result.unit_number;
    ++unsaved_;
    observer.progress(static_cast<double>(++read) / static_cast<double>(to_read));
    if (system_clock().now() >= next_save) {
      save();
      next_save = system_clock().now() + kBetweenSaves;
    }
  }
}

void FileMerger::read_all(Observer& observer) {
  const MergeTally& tally = merger_.tally();
  if (out_ && !tally.fingerprints.empty()) check_out(*out_, tally.first.search);
  observer.unsaved_work(out_.has_value());
  try {
    read_new(observer);
  } catch (const Error&) {
    save();
    observer.unsaved_work(false);
    throw;
  }
  save();
  observer.unsaved_work(false);
  stop_if_cancelled(observer);
}

}  // namespace spinseek
