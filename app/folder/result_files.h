// The result files that a merge was given. They may be millions, so each takes few bytes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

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

}  // namespace spinseek
