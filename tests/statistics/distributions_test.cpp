#include "app/statistics/distributions.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace spinseek {
namespace {

TEST_CASE("χ² has its closed forms for 2 and 4 degrees of freedom, far into the tail") {
  for (const double x : {0.1, 3.0, 40.0, 600.0}) {
    CHECK(chi_square_tail(x, 2) / std::exp(-x / 2) == doctest::Approx(1));
    CHECK(chi_square_level((1 + x / 2) * std::exp(-x / 2), 4) == doctest::Approx(x));
  }
}

TEST_CASE("the level of noise for a chance is reached with that chance") {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int run = 0; run < 200; ++run) {
    const double chance = 0.3 * std::pow(10, -30 * unit(random));
    const double skewness = 0.001 + 2 * unit(random);
    const double sigmas = normal_sigmas(noise_level(chance, skewness), skewness);
    CHECK(chance_above(sigmas) / chance == doctest::Approx(1));
  }
}

TEST_CASE("a root is found to nine digits, or else the nearer end is given") {
  const auto rising = [](double x) { return x * x * x - 2; };
  CHECK(std::abs(root_in({0, 1e7}, rising) - std::cbrt(2.0)) < 1e-9);
  CHECK(root_in({2, 3}, rising) == 2);
  CHECK(root_in({0, 1}, rising) == 1);
}

}  // namespace
}  // namespace spinseek
