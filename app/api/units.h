// Writes some of a stored search's work units.
#pragma once

#include <filesystem>

#include "app/run/observer.h"
#include "base/integers.h"

namespace spinseek::api {

struct UnitsRequest {
  std::filesystem::path plan;  // the search's folder
  // Units are numbered through the search's plans in turn, and both ends are included.
  u64 first = 0;
  u64 last = 0;
  // Each plan's units go to the place in this folder that the plan has in its own.
  std::filesystem::path out;
  // In place of whole units, write a plan's shared.wu once, and a small unit-N.job for each.
  bool jobs = false;
};

// Writes those that are not yet there, and returns how many that was.
u64 write_units(const UnitsRequest& request, Observer& observer);

}  // namespace spinseek::api
