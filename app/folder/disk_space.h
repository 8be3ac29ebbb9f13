// Whether many files will fit, asked before the first is written.
#pragma once

#include <filesystem>
#include <string>

#include "base/integers.h"

namespace spinseek {

// Such as "2.4 MB".
std::string format_bytes(double bytes);

// What so many files of that size take, in whole blocks.
double bytes_on_disk(u64 files, double bytes_each);

// The folder need not exist yet. Throws MachineError, which ends with `advice`.
void check_space(const std::filesystem::path& folder, double bytes, const std::string& advice);

}  // namespace spinseek
