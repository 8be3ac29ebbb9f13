#include <algorithm>
#include <cmath>
#include <random>

#include "app/plan/region_choice.h"
#include "tests/support/scene.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

int regions_holding(const std::vector<Region>& regions, double hertz, double f1) {
  return static_cast<int>(std::ranges::count_if(regions, [&](const Region& some) {
    return some.f0.times(some.harmonic).holds(hertz) && some.f1.times(some.harmonic).holds(f1);
  }));
}

TEST_CASE("a group's share of a rectangle is that of pulsars drawn from it") {
  const PulsarGroup group{0.5, 1, -12, 0.2, 0.7, 0.6};
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  constexpr int kDraws = 100000;
  const Range f0{8, 20};
  const Range f1{-2e-12, -1e-13};
  double inside = 0;
  for (int i = 0; i < kDraws; ++i) {
    const double x = normal(random);
    const double y = 0.6 * x + 0.8 * normal(random);
    inside += f0.holds(std::pow(10, 1 + 0.2 * x)) && f1.holds(-std::pow(10, -12 + 0.7 * y));
  }
  CHECK(std::abs(group.share_in(f0, f1) - 0.5 * inside / kDraws) < 0.003);
  CHECK(group.share_in(kPulsarSpins, {-1, 0}) == doctest::Approx(0.5));
}

TEST_CASE("a table of pulsars is read however it was saved") {
  for (const char* text : {"name,f0,f1\nA,4.5,-2e-13\nB,300,0\n",
                           "\xEF\xBB\xBF"
                           "F1 (Hz/s);F0 (Hz)\r\n-2,0e-13;4,5\r\n;300\r\n",
                           "# of 2026\n# f0 f1\n4.5 -2e-13\n300 *\n"}) {
    const std::vector<KnownPulsar> pulsars = fit_population(parse_pulsars(text)).pulsars;
    REQUIRE(pulsars.size() == 1);
    CHECK(pulsars[0].f0 == 4.5);
    CHECK(pulsars[0].f1 == -2e-13);
  }
  for (const char* text :
       {"", "p0,p1\n0.2,1e-14\n", "f0,f1\n4.5\n", "f0,f1\n4.5,-20\n", "f0,f1\n4,0\n"})
    CHECK_THROWS_AS(fit_population(parse_pulsars(text)), InputError);
}

TEST_CASE("every signal of a box is in one region, and the budget is shared out") {
  std::mt19937_64 random(2);
  std::uniform_real_distribution<double> uniform;
  testing::Scene scene;
  scene.observation.photons = 1000;
  const SearchPhotons source = scene.source();
  for (int round = 0; round < 6; ++round) {
    SearchRequest request;
    const double low = std::pow(300, uniform(random));
    const double steepest = -std::pow(10, -14 + 4 * uniform(random));
    request.box[kF0] = {low, low * (1 + std::pow(10, 2.5 * uniform(random) - 2))};
    request.box[kF1] = {steepest, steepest * std::array{0.0, 0.1, -0.2}[round % 3]};
    if (round % 2 == 1) request.harmonics = {1, 2, 3};
    const std::vector<Region> regions =
        RegionChoice(source, request, {}, prior_cells(request, lat_population(), false, false),
                     kCpuCore, 100)
            .within(100);

    double prior = 0;
    double share = 0;
    for (const Region& region : regions) {
      prior += region.prior;
      share += region.share;
    }
    CHECK(prior == doctest::Approx(1));
    CHECK(share == doctest::Approx(1));
    CHECK(std::ranges::is_partitioned(regions, &Region::is_searched));
    int wrong = 0;
    for (int i = 0; i < 1000; ++i) {
      const double f0 = request.box[kF0].low + uniform(random) * request.box[kF0].width();
      const double f1 =
          request.box[kF1].high - std::pow(uniform(random), 4) * request.box[kF1].width();
      for (const u32 harmonic : request.harmonics)
        wrong += regions_holding(regions, harmonic * f0, harmonic * f1) != 1;
    }
    CHECK(wrong == 0);
  }
}

}  // namespace
}  // namespace spinseek
