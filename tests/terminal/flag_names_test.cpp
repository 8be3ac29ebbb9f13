#include "app/terminal/flag_names.h"

#include <vector>

#include "tests/support/testing.h"

namespace spinseek {
namespace {

TEST_CASE("a number is decimal, finite and the whole of its text") {
  CHECK(flag_number<double>("--x", "+1.5e3") == 1500);
  CHECK(flag_number<double>("--x", "-.1") == -0.1);
  for (const char* text : {"", " 1", "1 ", "1,5", "1e", "1-2", "nan", "inf", "1e999", "0x10"}) {
    CHECK_THROWS_AS(flag_number<double>("--x", text), InputError);
  }
}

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
