#include "app/folder/file_merger.h"

#include <algorithm>
#include <set>
#include "app/folder/plan_folder.h"
#include "app/merge/merger.h"
#include "app/unit/envelope.h"
#include "app/version/version.h"
#include "base/archive.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/fingerprint.h"
#include "base/log.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

u64 stamp_of(const fs::path& path) {
  std::error_code error;
  const u64 size = fs::file_size(path, error);
  if (error) return 0;
  const auto time = static_cast<i64>(fs::last_write_time(path, error).time_since_epoch().count());
  return error ? 0 : fingerprint(path.string() + encode(size) + encode(time));
}

constexpr const char* kStateFile = "merge.state";
constexpr std::size_t kFilesWorthSaving = 100;
constexpr Seconds kBetweenSaves = 60;

struct FileMerger {
  const ResultFiles& files;
  u64 search_id;
  fs::path out;
  Merger merger{};
  std::vector<std::optional<u32>> unit_of = decltype(unit_of)(files.size());  // once it is merged
  std::size_t unsaved = 0;

  void resume() {
    const fs::path path = out / kStateFile;
    MergeState state = parse_file(path, parse_merge_state);
    std::vector<MergedFile>& known = state.files;
    std::ranges::sort(known, {}, &MergedFile::stamp);
    std::vector<bool> still_given(known.size());
    std::vector<std::optional<u32>> units(files.size());
    for (std::size_t i = 0; i < files.size(); ++i) {
      const u64 stamp = files.stamp(i);
      if (stamp == 0) continue;
      auto file = std::ranges::lower_bound(known, stamp, {}, &MergedFile::stamp);
      for (; file != known.end() && file->stamp == stamp; ++file) {
        still_given[file - known.begin()] = true;
        units[i] = file->unit;
      }
    }
    if (state.program != version_text("spinseek") || state.tally.first.search.id != search_id ||
        std::ranges::count(still_given, false) > 0) {
      log::info("{}: it is of other files or another version, so all results are read again",
                path.string());
      return;
    }
    log::info("resumed: {} of {} results were already merged", known.size(), files.size());
    merger = Merger(std::move(state.tally));
    unit_of = std::move(units);
  }

  void save() {
    if (out.empty() || unsaved < kFilesWorthSaving) return;
    unsaved = 0;
    std::vector<MergedFile> merged;
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (const std::optional<u32> unit = unit_of[i]) merged.push_back({files.stamp(i), *unit});
    }
    try {
      make_folder(out);
      write_file(out / kStateFile,
                 format_merge_state(version_text("spinseek"), merged, merger.tally()));
    } catch (const Error& error) {
      log::warning("{}; the next merge will read these results again", error.what());
    }
  }

  void read(std::size_t i) {
    const std::string name = files.path(i).string();
    const std::optional<Result> result = parse_if_whole(files.path(i), parse_result);
    if (!result) return;
    if (result->search.id != search_id)
      throw InputError("{}: it is a result of another search", name);
    const auto name_of_unit = [&](u32 unit) {
      return files.path(std::find(unit_of.begin(), unit_of.end(), unit) - unit_of.begin()).string();
    };
    if (!merger.add(*result, name, name_of_unit)) {
      log::info("{}: a duplicate of the result of unit {}, counted once", name,
                result->unit_number);
    }
    unit_of[i] = result->unit_number;
    ++unsaved;
  }

  void read_new(Observer& observer) {
    const auto to_read = static_cast<double>(std::ranges::count(unit_of, std::optional<u32>()));
    double done = 0;
    Seconds next_save = system_clock().now() + kBetweenSaves;
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (unit_of[i]) continue;
      stop_if_cancelled(observer);
      read(i);
      observer.progress(++done / to_read);
      if (system_clock().now() >= next_save) {
        save();
        next_save = system_clock().now() + kBetweenSaves;
      }
    }
  }
};

}  // namespace

std::vector<std::string> result_names(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".result") names.push_back(entry.path().filename().string());
  }
  if (error) throw InputError("{}: cannot list this folder: {}", folder.string(), error.message());
  std::ranges::sort(names);
  return names;
}

void ResultFiles::add(const fs::path& file) {
  if (folders_.empty() || folders_.back() != file.parent_path()) {
    std::error_code ignored;
    folders_.push_back(file.parent_path());
    last_folder_ = fs::weakly_canonical(fs::absolute(file, ignored).parent_path(), ignored);
  }
  files_.push_back(
      {folders_.size() - 1, file.filename().string(), stamp_of(last_folder_ / file.filename())});
}

void ResultFiles::add_folder(const fs::path& folder) {
  for (const std::string& name : result_names(folder)) add(folder / name);
}

std::vector<fs::path> ResultFiles::folders() const {
  std::set<fs::path> distinct;
  for (const fs::path& folder : folders_) distinct.insert(folder.empty() ? "." : folder);
  return {distinct.begin(), distinct.end()};
}

std::optional<Findings> merge_files(const ResultFiles& files, u64 search_id, const fs::path& out,
                                    Observer& observer) {
  FileMerger merging{files, search_id, out};
  try {
    if (!out.empty() && is_there(out / kStateFile)) merging.resume();
  } catch (const InputError& error) {
    log::warning("{}; all results are read again", error.what());
  }
  try {
    const UnsavedWork unsaved(observer);
    merging.read_new(observer);
    merging.save();
  } catch (const Stopped&) {
    merging.save();
    throw;
  }
  stop_if_cancelled(observer);
  if (merging.merger.tally().fingerprints.empty()) return std::nullopt;
  return merging.merger.findings();
}

}  // namespace spinseek
