#include "app/space/parameters.h"

#include <cmath>

#include "tests/support/testing.h"

namespace spinseek {
namespace {

TEST_CASE("a template gives its parameters back, with the node nearest the box") {
  constexpr Parameters kPulsar{311.123456789012, -3e-15, 2e-5, -1e-5, 0.2, 1 / 20000.0, 1234.5};
  Box box{};
  for (std::size_t i = 0; i < box.size(); ++i) box[i] = {kPulsar[i] - 1, kPulsar[i] + 1};
  box[kTasc] = {kPulsar[kTasc] + 55000, kPulsar[kTasc] + 61000};
  const Parameters back = to_parameters(0, 0, to_template(kPulsar), box);
  CHECK(std::abs(back[kEast] - kPulsar[kEast]) < 1e-9);
  CHECK(std::abs(back[kA1] - kPulsar[kA1]) < 1e-9);
  CHECK(std::abs(back[kTasc] - (kPulsar[kTasc] + 60000)) < 1e-4);
}

}  // namespace
}  // namespace spinseek
