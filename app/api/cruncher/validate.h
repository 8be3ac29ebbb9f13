// Whether a result can be believed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace spinseek::api {

struct ValidateRequest {
  std::filesystem::path result;
  std::optional<std::filesystem::path> other;     // which must be the same
  std::optional<std::filesystem::path> unit;      // to score the candidates again
  std::optional<std::filesystem::path> shared{};  // the unit with the photons, if `unit` is a job
};

// Returns the result's fault, if it has one. A bad unit is the caller's fault and no verdict on the
// result, so only that throws InputError.
std::optional<std::string> validate(const ValidateRequest& request);

}  // namespace spinseek::api
