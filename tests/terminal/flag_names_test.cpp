#include "app/terminal/flag_names.h"

#include <vector>

#include "tests/support/testing.h"

namespace spinseek {
namespace {

TEST_CASE("fields become flags, and other backticks stay") {
  const std::vector<std::string> flags{"--max-pairs", "--sleepTimeFFT", "--out"};
  const auto shown = [&](const char* text) { return fields_as_flags(text, flags); };
  CHECK(shown("`max_pairs`: see `sleep_time_fft`") == "--max-pairs: see --sleepTimeFFT");
  CHECK(shown("`odd`.fits: choose another `out`") == "`odd`.fits: choose another --out");
  CHECK(shown("it`s.fits: choose another `out`") == "it`s.fits: choose another --out");
  CHECK(shown("`` and `") == "`` and `");
}

}  // namespace
}  // namespace spinseek
