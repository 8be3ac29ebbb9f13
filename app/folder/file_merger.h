// Merges one plan's result files, one at a time, and goes on from where an earlier run stopped.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>
#include "app/merge/merger.h"
#include "app/run/observer.h"
#include "base/integers.h"

namespace spinseek {

// The names of the folder's *.result files, sorted. Throws InputError if it cannot be listed.
std::vector<std::string> result_names(const std::filesystem::path& folder);

class ResultFiles {
 public:
  void add(const std::filesystem::path& file);
  void add_folder(const std::filesystem::path& folder);

  std::size_t size() const { return files_.size(); }
  std::filesystem::path path(std::size_t i) const {
    return folders_[files_[i].folder] / files_[i].name;
  }
  // A stamp changes when its file does. It is 0 for what is no plain file, such as a pipe.
  u64 stamp(std::size_t i) const { return files_[i].stamp; }
  std::vector<std::filesystem::path> folders() const;

 private:
  struct File {
    std::size_t folder = 0;
    std::string name;
    u64 stamp = 0;
  };

  std::vector<std::filesystem::path> folders_;  // as they were given
  std::filesystem::path last_folder_;           // in its canonical form
  std::vector<File> files_;
};

// A damaged file is named in a warning, and its unit counts as missing. The findings are absent if
// no file is whole. Throws InputError for a result of another search than `search_id`.
//
// Unless `out` is empty, a long merge saves its state there: now and then, and when it ends or is
// stopped. A saved state counts only if every file that went into it is still given, and unchanged.
std::optional<Findings> merge_files(const ResultFiles& files, u64 search_id,
                                    const std::filesystem::path& out, Observer& observer);

}  // namespace spinseek
