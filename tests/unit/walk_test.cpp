// Which photons a stage of the cascade reads, against the pairs that they form.
#include "app/follow_up/walk.h"

#include <map>
#include <set>

#include "kernels/backend/units.h"
#include "tests/support/photons.h"
#include "tests/support/testing.h"

namespace spinseek::follow {
namespace {

using PairCounts = std::map<std::pair<u32, u32>, int>;

PairCounts pairs_of(const Walk& walk) {
  PairCounts pairs;
  std::vector<u32> before;
  for (const WalkSegment& segment : walk.segments) {
    std::vector<u32> partners = segment.joined ? before : std::vector<u32>();
    for (const u32 j : segment.photons) {
      for (const u32 k : partners) ++pairs[std::minmax(j, k)];
      partners.push_back(j);
    }
    before = segment.photons;
  }
  return pairs;
}

double variance_of(const Photon& one, const Photon& other) {
  return std::pow(static_cast<double>(one.weight) * other.weight, 2);
}

TEST_CASE("a walk keeps most of what its pairs are worth, and no photon that has no partner") {
  for (const u32 seed : {1, 2, 3}) {
    const std::vector<Photon> photons = testing::random_photons(1500, 1e8, seed);
    for (const double window : {3e4, 3e5, 3e6}) {
      INFO("seed ", seed, ", window ", window);
      const PlannedStage stage{to_ticks(window)};
      const auto cell = [&](const Photon& photon) {
        return (photon.arrival - photons.front().arrival) / segment_length(stage);
      };
      double all = 0;
      for (std::size_t j = 0; j < photons.size(); ++j) {
        for (std::size_t k = j + 1; k < photons.size() && cell(photons[k]) <= cell(photons[j]) + 1;
             ++k)
          all += variance_of(photons[j], photons[k]);
      }
      const Walk walk = lay_walk(photons, stage, 0, 1);
      double kept = 0;
      std::set<u32> paired;
      for (const auto& [pair, count] : pairs_of(walk)) {
        REQUIRE(cell(photons[pair.second]) <= cell(photons[pair.first]) + 1);
        kept += count * variance_of(photons[pair.first], photons[pair.second]);
        paired.insert({pair.first, pair.second});
      }
      std::size_t read = 0;
      for (const WalkSegment& segment : walk.segments) read += segment.photons.size();
      CHECK(read == paired.size());
      CHECK(read < photons.size() * 9 / 10);
      CHECK(kept / all == doctest::Approx(0.9).epsilon(0.02));
    }
  }
}

TEST_CASE("a comb's walk knows the pairs that both its crossings take") {
  const std::vector<Photon> photons = testing::random_photons(1500, 1e8, 4);
  for (const Turns width : {SS_HALF_TURN / 64, SS_HALF_TURN / 4}) {
    const Walk walk = lay_walk(photons, {to_ticks(4e6), width}, to_frequency(5e-5), 2);
    double twice = 0;
    for (const auto& [pair, count] : pairs_of(walk))
      twice += count == 2 ? 2 * variance_of(photons[pair.first], photons[pair.second]) : 0;
    CHECK(twice > 0);
    CHECK(walk.paired_twice == doctest::Approx(twice));
  }
}

TEST_CASE("a walk in which no photon has a partner is not empty") {
  CHECK(lay_walk(testing::random_photons(5, 1e8, 1), {to_ticks(1)}, 0, 1).segments.size() == 5);
}

}  // namespace
}  // namespace spinseek::follow
