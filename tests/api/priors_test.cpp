// Whether what is searched holds the stated share of pulsars drawn from the priors.
#include <cmath>
#include <random>

#include "app/request/box_priors.h"
#include "tests/support/testing.h"

namespace spinseek::testing {
namespace {

constexpr Mjd kPriorsEpoch{56000, 0};
constexpr double kArcsecondInRadians = kRadiansPerDegree / 3600;

// The axis is a sigma from 0, so its range is clipped.
BoxRequest spider_in_a_paper() {
  BoxRequest box;
  box.sky_ellipse = {90, 30, 60};
  box.sky_confidence = 0.68;
  box.gaussians.f0 = {300, 0.01};
  box.gaussians.a1 = {0.01, 0.01};
  box.gaussians.pb = {0.2, 1e-3};
  box.gaussians.tasc = {Mjd{56001, 0}, 1e-3};
  return box;
}

TEST_CASE("the sigmas are those of the tables") {
  CHECK(sigmas_holding(0.95, 1) == 1.960);
  CHECK(sigmas_holding(0.95, 2) == 2.448);
  CHECK(sigmas_holding(0.99, 3) == 3.369);
}

TEST_CASE("drawn pulsars fall in the searched part as often as is stated") {
  constexpr int kDraws = 100000;
  for (const double coverage : {0.7, 0.99}) {
    BoxRequest asked = spider_in_a_paper();
    asked.coverage = coverage;
    const BoxRequest box = with_ranges(asked);
    const SearchPriors priors = priors_of(box, kPriorsEpoch);
    CHECK(box.a1.value_or(Range{-1, 0}).low == 0);
    CHECK(priors.coverage == coverage);

    std::mt19937_64 engine(5);
    std::normal_distribution<double> normal;
    const double per_sigma = kArcsecondInRadians / std::sqrt(-2 * std::log(1 - 0.68));
    int in_sky = 0;
    int in_all = 0;
    for (int draw = 0; draw < kDraws; ++draw) {
      const double along = 90 * per_sigma * normal(engine);
      const double across = 30 * per_sigma * normal(engine);
      const double sine = std::sqrt(0.75);
      Parameters at{300 + 0.01 * normal(engine), 0, sine * along + 0.5 * across,
                    0.5 * along - sine * across};
      at[kA1] = 0.01 + 0.01 * normal(engine);
      at[kFb] = 1 / (kSecondsPerDay * (0.2 + 1e-3 * normal(engine)));
      at[kTasc] = kSecondsPerDay * (1 + 1e-3 * normal(engine));
      in_sky += SearchPriors{.ellipse = priors.ellipse}.hold(at) ? 1 : 0;
      in_all += priors.hold(at) && box.f0.value_or(Range{}).holds(at[kF0]) ? 1 : 0;
    }
    const double noise = 4 * std::sqrt(coverage * (1 - coverage) / kDraws);
    CHECK(std::abs(in_all / double{kDraws} - coverage) < noise);
    CHECK(std::abs(in_sky / double{kDraws} - priors.sky_coverage) < noise);
  }
}

TEST_CASE("a node keeps digits that a double would lose") {
  BoxRequest box;
  box.gaussians.tasc = {parse_mjd("56000.500000000001").value_or(Mjd{}), 1e-13};
  box.coverage = 0.95;
  const DateRange range = with_ranges(box).tasc.value_or(DateRange{});
  CHECK(std::abs(range.last - Mjd{56000, 43200} - kSecondsPerDay * (1e-12 + 1.96e-13)) < 1e-10);
}

}  // namespace
}  // namespace spinseek::testing
