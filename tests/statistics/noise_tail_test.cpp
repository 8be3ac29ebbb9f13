#include "app/statistics/significance.h"

#include <algorithm>
#include <random>

#include "app/photons/statistics.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

TEST_CASE("the tail bounds how often a few weighted photons reach an H, and not loosely") {
  constexpr int kDraws = 300'000;
  constexpr double kH = 32;
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> uniform;
  std::vector<double> weights(20);
  for (double& weight : weights) weight = uniform(engine);
  std::vector<double> phases(weights.size());
  int reached = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    for (double& phase : phases) phase = uniform(engine);
    if (h_test(phases, weights).h > kH) ++reached;
  }
  const double bound = kDraws * std::exp(log_chance_of(kH, noise_tail(weights)));
  CHECK(reached > 5 * kDraws * std::exp(log_chance_of(kH, {})));
  CHECK(reached < bound);
  CHECK(reached > bound / 1000);
}

TEST_CASE("with very many photons the tail is close to the exponential") {
  const std::vector<double> tail = noise_tail(std::vector<double>(250'000, 0.5));
  for (const double h : {60.0, 100.0, 300.0}) {
    CHECK(log_chance_of(h, tail) >= log_chance_of(h, {}));
    CHECK(log_chance_of(h, tail) < log_chance_of(h, {}) + 8);
  }
}

}  // namespace
}  // namespace spinseek
