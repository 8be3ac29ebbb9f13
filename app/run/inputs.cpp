#include "app/run/inputs.h"

#include "app/unit/result.h"
#include "base/error.h"

namespace spinseek {

using Path = std::filesystem::path;

WorkUnit load_unit(const UnitInput& input) {
  if (const auto* path = std::get_if<Path>(&input)) return read_work_unit(*path);
  return std::get<WorkUnit>(input);
}

Result load_result(const ResultInput& input) {
  if (const auto* path = std::get_if<Path>(&input)) return read_result(*path);
  return with_file_name(name_of(input), [&] { return parse_result(std::get<Result>(input).file); });
}

std::string name_of(const UnitInput& input) {
  const auto* path = std::get_if<Path>(&input);
  return path != nullptr ? path->string() : "`unit`";
}

std::string name_of(const ResultInput& input) {
  if (const auto* path = std::get_if<Path>(&input)) return path->string();
  return fmt::format("the given result of unit {}", std::get<Result>(input).unit_number);
}

}  // namespace spinseek
