// Some of a saved plan's work units, made on demand.
#pragma once

#include <filesystem>

#include "app/run/observer.h"
#include "base/integers.h"

namespace spinseek::api {

struct UnitsRequest {
  std::filesystem::path plan;  // its folder
  u64 first = 0;
  u64 last = 0;  // included
  std::filesystem::path out;
  // In place of whole units, write shared.wu once, and a small unit-N.job for each.
  bool jobs = false;
};

// Writes those that are not yet there, and returns how many that was.
u64 write_units(const UnitsRequest& request, Observer& observer);

}  // namespace spinseek::api
