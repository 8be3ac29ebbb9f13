// Work units and results, which a request may give as files or as values.
#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include "app/unit/result.h"

namespace spinseek {

using UnitInput = std::variant<std::filesystem::path, WorkUnit>;
using ResultInput = std::variant<std::filesystem::path, Result>;

WorkUnit load_unit(const UnitInput& input);
Result load_result(const ResultInput& input);

// For messages.
std::string name_of(const UnitInput& input);
std::string name_of(const ResultInput& input);

}  // namespace spinseek
