// A device against known answers.
#pragma once

#include <string>
#include <vector>

#include "app/run/observer.h"
#include "app/run/run_options.h"

namespace spinseek::api {

struct SelfTest {
  struct Check {
    std::string name;
    bool passed = false;
    std::string seen;  // or what was wrong
  };
  std::string device;
  std::vector<Check> checks;

  bool passed() const;
};

// The observer hears of each check as it ends.
SelfTest selftest(const RunOptions& run, Observer& observer);

}  // namespace spinseek::api
