// The result files that a merge was given. They may be millions, so each takes few bytes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/integers.h"

namespace spinseek {

class ResultFiles {
 public:
  // A file, or a folder's *.result files by name. Throws InputError for a folder that has none.
  void add(const std::filesystem::path& given);

  std::size_t size() const { return files_.size(); }
  std::filesystem::path path(std::size_t i) const {
    return folders_[files_[i].folder] / files_[i].name;
  }
  // It changes when the file does. 0 for what is no plain file, such as a pipe.
  u64 stamp(std::size_t i) const { return files_[i].stamp; }

  const std::vector<std::filesystem::path>& folders() const { return folders_; }

 private:
  struct File {
    std::size_t folder = 0;
    std::string name;
    u64 stamp = 0;
  };

  std::vector<std::filesystem::path> folders_;
  std::vector<File> files_;
};

}  // namespace spinseek
