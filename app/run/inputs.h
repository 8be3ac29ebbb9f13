// Work units and results, which a request may give as files or as values.
#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include "app/scoring/work_unit.h"

namespace spinseek {

using UnitInput = std::variant<std::filesystem::path, UnitPtr>;
using ResultInput = std::variant<std::filesystem::path, Result>;

UnitPtr load_unit(const UnitInput& input);
Result load_result(const ResultInput& input);

// For messages.
std::string name_of(const UnitInput& input);
std::string name_of(const ResultInput& input);

}  // namespace spinseek
