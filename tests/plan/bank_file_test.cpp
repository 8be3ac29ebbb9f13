#include "app/plan/bank_file.h"

#include "tests/support/testing.h"

namespace spinseek {
namespace {

std::vector<BankOrbit> orbits_in(std::string_view text) {
  std::vector<BankOrbit> orbits;
  read_bank(text, [&](const BankOrbit& orbit) { orbits.push_back(orbit); });
  return orbits;
}

TEST_CASE("a bank gives the same orbits however it was saved") {
  for (const char* text : {
           "0.25 1.5 55000.5\n2 0 55001\n",
           "0.25, 1.5 55000.5\n2.0;0\t55001\n",
           "Orbits of 2024\r\n\r\nPB;A1;TASC\r\n0,25;1,5;55000,5\r\n2;0;55001\r\n",
           "\"\",\"pb\",\"a1\",\"tasc\"\n\"1\",0.25,1.5,55000.5\n\"2\",2,0,55001\n",
           "e_pb,period ratio,pb,a1,tasc\n1,2,0.25,1.5,55000.5\n1,2,2,0,55001\n",
           "# a1 tasc pb\n1.5 55000.5 0.25\n0 55001 2\n",
           "name,Tasc (MJD),Period (d),asini (lt-s)\nx,55000.5,0.25,1.5\ny,55001,2,0\n",
       }) {
    INFO(std::string(text));
    const std::vector<BankOrbit> orbits = orbits_in(text);
    REQUIRE(orbits.size() == 2);
    CHECK(orbits[0].period_days == 0.25);
    CHECK(orbits[0].a1_light_seconds == 1.5);
    CHECK(orbits[0].ascending_node == Mjd{55000, 43200});
  }
}

TEST_CASE("a bank that could be misread is refused") {
  const auto refuses = [](const char* text, const char* words) {
    CHECK_THROWS_WITH(orbits_in(text), doctest::Contains(words));
  };
  refuses("pb (h),a1,tasc\n6,1,55000\n", "'pb (h)' has another unit");
  refuses("fb,a1,tasc\n0.01,1,55000\n", "does not name pb, a1 and tasc");
  refuses("fb,a1,tasc\nHz,lt-s,MJD\n0.01,1,55000\n", "does not name pb, a1 and tasc");
  refuses("# fb a1 tasc\n0.01 1 55000\n", "does not name pb, a1 and tasc");
  refuses("pb,a1,tasc\nh,lt-s,MJD\n6,1,55000\n", "'pb h' has another unit");
  refuses("0.25,1,55000\n0.25,,1,55000\n", "line 2: it has 4 fields");
  refuses("#VALUE!,1,55000\n0.25,1,55000\n", "line 1: '#VALUE!' is not a period");
  refuses("0.25 55 1.5\n", "'1.5' is not an MJD");
  refuses("0.2x5 1 55000\n0.25 1 55000\n", "line 1: '0.2x5' is not a period");
}

}  // namespace
}  // namespace spinseek
