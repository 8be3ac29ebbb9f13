#include "app/terminal/progress_bar.h"

#include "base/text.h"
#include "tests/support/fakes.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

TEST_CASE("the time left goes by this run's work, not by what a checkpoint held") {
  testing::FakeClock clock;
  ProgressBar bar(clock);
  bar.skip_to(0.5);
  bar.advance_to(0.5);
  CHECK_FALSE(bar.time_left());
  clock.pass(10);
  bar.advance_to(0.6);
  CHECK(bar.time_left().value_or(0) == doctest::Approx(40));
  bar.skip_to(0.9);
  CHECK(bar.time_left().value_or(0) == doctest::Approx(10));
}

TEST_CASE("durations are spoken in a unit that suits them") {
  CHECK(format_duration(1.34) == "1.3 s");
  CHECK(format_duration(45) == "45 s");
  CHECK(format_duration(720) == "12 min");
  CHECK(format_duration(11520) == "3.2 h");
  CHECK(format_duration(864000) == "10.0 days");
}

}  // namespace
}  // namespace spinseek
