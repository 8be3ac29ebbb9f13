// A brief, seeded run of the fuzz targets, which needs no clang. tests/fuzz/run is the real thing.
#include <random>

#include "tests/fuzz/targets.h"
#include "tests/support/testing.h"

namespace spinseek::fuzz {

TEST_CASE("every parser takes its seeds, and answers damaged ones with an InputError at worst") {
  std::mt19937 random(1);
  for (const auto& entry : targets()) {
    INFO(entry.first);
    const Target& target = entry.second;
    int refused = 0;
    for (const std::string& seed : target.seeds()) {
      CHECK(target.accepts(seed));
      for (int round = 0; round < 300; ++round) {
        std::string damaged = seed;
        damaged[random() % damaged.size()] = static_cast<char>(random());
        damaged.erase(random() % damaged.size(), random() % 3);
        refused += target.accepts(damaged) ? 0 : 1;
      }
    }
    CHECK(refused > 0);
  }
}

}  // namespace spinseek::fuzz
