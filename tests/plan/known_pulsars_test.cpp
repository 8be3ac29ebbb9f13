#include "app/plan/known_pulsars.h"

#include "tests/support/testing.h"

namespace spinseek {
namespace {

TEST_CASE("the famous pulsars agree with the third LAT pulsar catalogue") {
  NEEDS_DATA();
  const auto catalogue =
      parse_pulsars(InputBytes::of_file(testing::data_folder() / "catalogues/3pc.csv"));
  for (const KnownPulsar& famous : famous_pulsars()) {
    CAPTURE(famous.name);
    const KnownPulsar* found = find_pulsar(catalogue, famous.f0, famous.position.value());
    REQUIRE(found != nullptr);
    CHECK(found->name == famous.name);
    CHECK(std::abs(found->f1 / famous.f1 - 1) < 0.1);
    CHECK(separation_degrees(found->position.value(), *famous.position) <
          found->position_error_degrees);
  }
}

}  // namespace
}  // namespace spinseek
