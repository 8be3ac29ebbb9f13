#include "app/task/task_store.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "app/unit/envelope.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPrevious = ".old";
constexpr const char* kHangs = ".hangs";

}  // namespace

TaskStore::TaskStore(fs::path checkpoint) : path_(std::move(checkpoint)) {}

fs::path TaskStore::beside(const char* suffix) const { return fs::path(path_) += suffix; }

Checkpoint TaskStore::load(const WorkUnit& unit) {
  const std::lock_guard lock(mutex_);
  noted_ = {unit.id};
  if (!keeps()) return noted_;
  for (const fs::path& path : {path_, beside(kPrevious)}) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) continue;
    try {
      noted_ =
          parse_file(path, [&](std::string_view file) { return parse_checkpoint(file, unit); });
    } catch (const InputError& error) {
      log::warning("{}; it is not used", error.what());
      continue;
    }
    if (path == path_) newest_ = format_checkpoint(noted_);
    log::info("resuming from {}, with {} of {} trials done", path.string(),
              noted_.screen.trials_done, unit.workload.trials());
    break;
  }
  return noted_;
}

void TaskStore::note(const Checkpoint& progress) {
  if (!keeps()) return;
  const std::lock_guard lock(mutex_);
  noted_ = progress;
}

Saving TaskStore::save() {
  if (!keeps()) return Saving::failed;
  const std::lock_guard lock(mutex_);
  std::string bytes = format_checkpoint(noted_);
  if (bytes == newest_) return Saving::unchanged;
  try {
    // A damaged checkpoint must not push out a good fall-back.
    write_file(path_, bytes, newest_.empty() ? fs::path() : beside(kPrevious));
    newest_ = std::move(bytes);
    failing_ = false;
  } catch (const MachineError& error) {
    if (!failing_) log::warning("{}; progress is not being saved", error.what());
    failing_ = true;
  }
  return failing_ ? Saving::failed : Saving::written;
}

// The file has a line for each fault, with the trials that were done by then. Release 0.2 left the
// lines empty.
std::string TaskStore::fault_lines() const {
  constexpr u64 kLongestFile = 1 << 24;
  try {
    return keeps() ? read_file(beside(kHangs), kLongestFile) : "";
  } catch (const InputError&) {
    return "";
  }
}

unsigned TaskStore::earlier_faults() const {
  return static_cast<unsigned>(std::ranges::count(fault_lines(), '\n'));
}

std::optional<unsigned> TaskStore::count_fault() {
  if (!keeps()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const u64 done = noted_.screen.trials_done;
  const std::string text = fault_lines() + fmt::format("{}\n", done);
  try {
    write_file(beside(kHangs), text);
  } catch (const MachineError&) {
    return std::nullopt;
  }
  unsigned in_a_row = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (std::strtoull(line.c_str(), nullptr, 10) >= done) ++in_a_row;
  }
  return in_a_row;
}

void TaskStore::forget_faults() {
  std::error_code ignored;
  if (keeps()) fs::remove(beside(kHangs), ignored);
}

void TaskStore::remove() {
  if (!keeps()) return;
  std::error_code ignored;
  for (const char* suffix : {kHangs, ".part", kPrevious, ""}) fs::remove(beside(suffix), ignored);
}

}  // namespace spinseek
