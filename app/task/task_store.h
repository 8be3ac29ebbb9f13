// What an unfinished task keeps on disk: its checkpoint, the one before, and its GPU's faults.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "app/unit/checkpoint.h"

namespace spinseek {

enum class Saving { written, unchanged, failed };

// The task's thread and the watchdog's may both call it.
class TaskStore {
 public:
  // With an empty path nothing is kept.
  explicit TaskStore(std::filesystem::path checkpoint);

  bool keeps() const { return !path_.empty(); }

  // The newest checkpoint that is whole and of this unit, or else a fresh start. Warns of others.
  Checkpoint load(const WorkUnit& unit);

  // Remembers progress that is fit to be saved.
  void note(const Checkpoint& progress);
  // Writes what was last noted, unless the disk has it. A task can finish without checkpoints, so
  // a failure only warns.
  Saving save();

  // Returns how often the device has hung or been reset in this task.
  unsigned earlier_faults() const;
  // Notes one more, and returns how many have come since the task last got further. It returns
  // nothing if the note cannot be written.
  std::optional<unsigned> count_fault();
  void forget_faults();

  void remove();

 private:
  std::filesystem::path beside(const char* suffix) const;

  std::string fault_lines() const;

  std::filesystem::path path_;
  std::mutex mutex_;
  Checkpoint noted_;
  std::string newest_;  // the bytes at path_, if they are good
  bool failing_ = false;
};

}  // namespace spinseek
