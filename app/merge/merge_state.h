// How far a merge has come, so that the next need read only the new files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/merge/merger.h"

namespace spinseek {

struct MergedFile {
  u64 stamp = 0;  // a fingerprint of its path, size and time
  u32 unit = 0;
};

struct MergeState {
  std::string program;  // another version may rank candidates otherwise
  std::vector<MergedFile> files;
  MergeTally tally;
};

// For a tally of at least one result.
std::string format_merge_state(const std::string& program, const std::vector<MergedFile>& files,
                               const MergeTally& tally);

// Throws InputError.
MergeState parse_merge_state(std::string_view file);

}  // namespace spinseek
