// Whether a result can be believed.
#pragma once

#include <optional>
#include <string>

#include "app/run/inputs.h"

namespace spinseek::api {

struct ValidateRequest {
  ResultInput result;
  std::optional<ResultInput> other;  // which must be the same
  std::optional<UnitInput> unit;     // to score the candidates again
  std::optional<std::filesystem::path>
      shared{};  // the unit with the photons, if `unit` is a job's file
};

struct Validity {
  bool valid = false;
  std::string fault;
};

// A bad unit is the caller's fault and no verdict on the result, so only that throws InputError.
Validity validate(const ValidateRequest& request);

}  // namespace spinseek::api
