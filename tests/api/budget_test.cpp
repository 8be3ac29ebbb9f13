#include <doctest/doctest.h>

#include <string>

#include "app/request/describe_plan.h"
#include "base/log.h"

using namespace spinseek;

namespace {

std::string warning_for(double budget, double planned, double taken) {
  std::string heard;
  const log::Scope scope([&](log::Severity, std::string_view text) { heard = text; });
  check_time_taken(budget, planned, taken);
  return heard;
}

}  // namespace

TEST_CASE("a search that misses its budget says so, unless its plan already has") {
  CHECK(warning_for(100, 98, 120).empty());
  CHECK(warning_for(100, 98, 80).empty());
  CHECK(warning_for(100, 98, 130).find("took 130 s") != std::string::npos);
  CHECK(warning_for(100, 98, 60).find("could go deeper") != std::string::npos);
  CHECK(warning_for(100, 20, 21).empty());
}
