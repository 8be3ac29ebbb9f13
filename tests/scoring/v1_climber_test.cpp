#include "app/scoring/v1/climber.h"

#include <cmath>

#include "app/scoring/v1/clusters.h"
#include "app/scoring/v1/spins.h"
#include "tests/support/testing.h"

namespace spinseek::v1 {
namespace {

template <class Score>
Parameters climbed(Climber climber, Score score) {
  for (const double arm : {0.0, 0.3, 0.3, 0.2, 0.1, 0.1}) {
    std::vector<double> scores;
    for (const Parameters& at : arm == 0 ? climber.scatter(16, 0.7) : climber.cross(arm)) {
      scores.push_back(score(at));
    }
    climber.take(scores);
  }
  return climber.guess();
}

TEST_CASE("a climber reaches the top of a thin, tilted peak, and moves only what is free") {
  Matrix metric(kParameterCount);
  metric(kF0, kF0) = metric(kA1, kA1) = 1e4;
  metric(kF0, kA1) = metric(kA1, kF0) = 9990;
  const auto mismatch = [&](const Parameters& at) {
    return 1e4 * (at[kF0] * at[kF0] + at[kA1] * at[kA1]) + 2 * 9990 * at[kF0] * at[kA1];
  };
  const Parameters start{0.2, 7, 0, 0, -0.195};
  REQUIRE(mismatch(start) > 1);
  const Parameters top = climbed({start, metric, {{kF0, kA1}, {}, 1}}, [&](const Parameters& at) {
    return 10 * std::exp(-mismatch(at));
  });
  CHECK(mismatch(top) < 1e-4);
  CHECK(top[kF1] == 7);
}

TEST_CASE("on a gentle slope a climber stays near its range") {
  Freedom freedom{{kEast}, {}, 1};
  freedom.ranges[kEast] = {-1, 1};
  const Parameters top = climbed({{}, Matrix(kParameterCount), freedom},
                                 [](const Parameters& at) { return 0.2 * at[kEast]; });
  CHECK(top[kEast] > 0.8);
  CHECK(top[kEast] < 1.3);
}

TEST_CASE("harmonics, sidebands and neighbouring templates are echoes; other signals are not") {
  SearchSummary search;
  search.reach_seconds = 2e8;
  search.window_seconds = 5e5;
  const Signal bright{{20, -2e-13}, 20};
  const auto echo = [&](double hertz, double f1) {
    return is_echo({{hertz, f1}, 8}, bright, search);
  };
  CHECK(echo(10, -1e-13));
  CHECK(echo(30, -3e-13));
  CHECK(echo(140, -14e-13));
  CHECK(echo(20 + 2 / 5730.0, -2e-13));
  CHECK(echo(10 - 1 / 5730.0, -1e-13));
  CHECK(echo(20.001, -8e-12));
  CHECK_FALSE(echo(20.001, -2e-13));
  CHECK_FALSE(echo(23.7, -2e-13));
}

TEST_CASE("a fixed spin is the only choice for its signal") {
  SearchInfo search;
  search.harmonics = {1, 2};
  search.box[kF0] = {30.1, 30.1};
  search.box[kF1] = {-1e-13, -1e-13};
  const auto choices = spin_choices(with_fixed_values({60.2000001, -2e-13}, search), search);
  REQUIRE(choices.size() == 1);
  CHECK(choices[0].at[kF0] == 30.1);
  CHECK(choices[0].at[kF1] == -1e-13);
  CHECK(spin_freedom(choices[0], search).free.empty());
}

}  // namespace
}  // namespace spinseek::v1
