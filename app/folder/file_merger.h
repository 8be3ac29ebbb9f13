// Merges result files one at a time, and goes on from the state that an earlier run saved.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/folder/result_files.h"
#include "app/merge/merge_state.h"
#include "app/run/observer.h"

namespace spinseek {

class FileMerger {
 public:
  // A state in `out` counts only if every file that went into it is still given, and unchanged.
  FileMerger(const ResultFiles& files, std::optional<std::filesystem::path> out);

  // Saves the state now and then, and when it ends or is stopped. Throws InputError for a bad file,
  // or if `out` holds another search.
  void read_all(Observer& observer);

  // For a result that is no file. It comes after read_all(), and is in no saved state.
  void add(const Result& result, const std::string& name);

  Findings findings() const { return merger_.findings(); }

 private:
  void resume(const std::filesystem::path& path);
  void read_new(Observer& observer);
  void save();
  std::string name_of_unit(u32 unit) const;

  const ResultFiles& files_;
  std::optional<std::filesystem::path> out_;
  Merger merger_;
  std::vector<std::optional<u32>> unit_of_;  // each file that is merged
  std::size_t unsaved_ = 0;
};

}  // namespace spinseek
