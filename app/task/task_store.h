// What an unfinished task keeps on disk: its checkpoint, the one before, and a count of hangs.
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

  // The hangs of this task so far, this one included; nothing if they cannot be counted.
  std::optional<unsigned> count_hang();
  void forget_hangs();

  void remove();

 private:
  std::filesystem::path beside(const char* suffix) const;

  std::filesystem::path path_;
  std::mutex mutex_;
  Checkpoint noted_;
  std::string newest_;  // the bytes at path_, if they are good
  bool failing_ = false;
};

}  // namespace spinseek
