// The one place that opens a work unit or a result, and hands it to its scoring version.
#pragma once

#include <filesystem>
#include <string_view>

#include "app/scoring/work_unit.h"

namespace spinseek {

// The newest of each that this program knows. Each scoring version has the format of its number.
inline constexpr u32 kNewestFormat = 2;
inline constexpr u32 kNewestScoring = 2;

// These throw InputError unless the file is whole, of a known version and within every limit.
UnitPtr parse_work_unit(std::string_view file);
UnitPtr read_work_unit(const std::filesystem::path& path);

// Result::file is what spinseek would write for these contents, which a forged `file` may not be.
Result parse_result(std::string_view file);
Result read_result(const std::filesystem::path& path);

}  // namespace spinseek
