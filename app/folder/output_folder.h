// The lock and the guard of a folder that a command writes into, and the room on its disk.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>
#include "app/folder/search_folder.h"
#include "app/run/observer.h"
#include "base/integers.h"
#include "base/platform.h"

namespace spinseek {

// While one lives, any other command that would write into the folder waits.
class OutputFolder {
 public:
  // Makes the folder, and waits for its lock. Throws InputError if one of the command's inputs lies
  // there under the name of an output.
  OutputFolder(std::filesystem::path path, const std::vector<std::filesystem::path>& inputs,
               Observer& observer);
  // Removes the folders that it made, if nothing was written into them.
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

  // Call one of these before the first file is written. They throw OtherSearch if the folder has
  // the plans or the verdict of any other search.
  void claim(u64 search_id) const;
  void claim_for_survey() const;

 private:
  void claim_for(std::optional<u64> search_id) const;

  std::filesystem::path path_;
  std::vector<std::filesystem::path> made_;  // the innermost first
  std::optional<platform::FileLock> lock_;
};

// Such as "2.4 MB".
std::string format_bytes(double bytes);

// What so many files of that size take, in whole blocks.
double bytes_on_disk(u64 files, double bytes_each);

// The folder need not exist yet. Throws MachineError, which ends with `advice`.
void check_space(const std::filesystem::path& folder, double bytes, const std::string& advice);

}  // namespace spinseek
