#include "app/merge/merger.h"

#include <algorithm>
#include <random>

#include "tests/support/testing.h"

namespace spinseek::testing {
namespace {

constexpr u32 kUnits = 2000;

// Each has some peaks of noise, and every third also the same pulsar.
std::vector<Result> many_results() {
  SearchInfo search;
  search.unit_count = kUnits;
  search.harmonics = {1};
  search.box[kF0] = {100, 190};
  search.summary.window_seconds = 1e6;
  search.summary.reach_seconds = 1e8;
  search.summary.cells = 1e12;
  search.summary.log_coherent_trials = 40;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> hertz(100, 190);
  std::normal_distribution<double> score(6, 0.3);
  std::vector<Result> results;
  for (u32 unit = 0; unit < kUnits; ++unit) {
    Result result{{}, kScoringVersion, search, unit, unit, {}, {}, std::to_string(unit)};
    if (unit % 3 == 0) {
      const double s = 10 + score(random);
      result.listed.push_back({{}, {123.4}, s, s});
      result.solutions.push_back({0, {123.4}, 100 * s});
    }
    for (int i = 0; i < 4; ++i) {
      const double s = score(random);
      result.listed.push_back({{}, {hertz(random)}, s, s});
    }
    std::ranges::sort(result.listed, std::greater(), &Peak::s);
    results.push_back(result);
  }
  return results;
}

TEST_CASE("a circle at an orbital sideband gives way to an eccentric orbit that folds better") {
  const SearchSummary search = many_results().front().search.summary;
  const Parameters spin{500, 0, 0, 0, 0.5, 5e-5};
  const Candidate freed{spin, {spin, 20}, 2700, -200, true, 0, {}, 1e8, {}, 600};
  const auto leader = [&](double sidebands, double h) {
    Candidate steady{spin, {spin, 20}, h, -100, true, 1};
    steady.spin[kF0] += sidebands * spin[kFb];
    const std::vector<Candidate> leaders = leaders_of({steady, freed}, search);
    REQUIRE(leaders.size() == 1);
    return leaders.front();
  };
  CHECK(leader(-1, 1400).spin == spin);
  CHECK(leader(-1, 1400).units() == std::vector<u32>{0, 1});
  CHECK(leader(0, 1400).coherence_seconds == 0);
}

TEST_CASE("a merger that holds few candidates finds what one that holds all does, in any order") {
  constexpr std::size_t kHeld = 100;
  std::vector<Result> results = many_results();
  Merger all;
  for (const Result& result : results) all.add(result, "");
  std::ranges::shuffle(results, std::mt19937(2));
  Merger few({}, kHeld);
  std::size_t most_held = 0;
  for (const Result& result : results) {
    few.add(result, "");
    most_held = std::max(most_held, few.tally().candidates.size());
  }
  CHECK(most_held <= 3 * kHeld);

  const std::vector<Candidate> expected = all.findings().candidates;
  const std::vector<Candidate> found = few.findings().candidates;
  REQUIRE(found.size() == expected.size());
  CHECK(found.front().significant);
  CHECK(found.front().units().size() == (kUnits + 2) / 3);
  for (std::size_t i = 0; i < found.size(); ++i) {
    CHECK(found[i].spin == expected[i].spin);
    CHECK(found[i].signal.s == expected[i].signal.s);
    CHECK(found[i].unit == expected[i].unit);
  }
}

}  // namespace
}  // namespace spinseek::testing
