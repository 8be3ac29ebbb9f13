#include "app/fit/coherent_search.h"

#include <random>

#include "app/fit/properties.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

// Three terms, whose 1σ are about 1, 0.3 and 0.1 turns rms.
std::optional<CoherentPeak> searched(unsigned seed, double pulsed,
                                     const std::vector<double>& truth) {
  std::mt19937_64 engine(seed);
  std::uniform_real_distribution<double> uniform;
  std::normal_distribution<double> peak(0, 0.06);
  Folded folded;
  std::vector<std::vector<double>> shifts(3);
  for (int j = 0; j < 500; ++j) {
    const double x = 2 * uniform(engine) - 1;
    const std::array slopes{1.7 * x, x * x, 0.15 * std::sin(40 * x)};
    double turns = uniform(engine) < pulsed ? peak(engine) : uniform(engine);
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      shifts[i].push_back(slopes[i]);
      turns -= truth[i] * slopes[i];
    }
    folded.phase_turns.push_back(turns);
    folded.weights.push_back(1);
  }
  return coherent_search(folded, shifts, 0.05);
}

TEST_CASE("a coherent search finds a pulsar anywhere in its ellipsoid") {
  for (unsigned seed = 1; const std::vector<double>& truth :
                          {std::vector{0.0, 0.0, 0.0}, {-3.0, 1.0, 0.5}, {0.7, -2.0, -2.0}}) {
    const CoherentPeak peak = searched(seed++, 0.4, truth).value_or(CoherentPeak{});
    REQUIRE(peak.h > 150);
    CHECK(std::abs(peak.sigmas[0] - truth[0]) < 0.05);
    CHECK(std::abs(peak.sigmas[1] - truth[1]) < 0.2);
    CHECK(std::abs(peak.sigmas[2] - truth[2]) < 0.5);
  }
}

TEST_CASE("a coherent search's trials bound what noise reaches") {
  int beyond_one_in_ten = 0;
  for (unsigned seed = 1; seed <= 30; ++seed) {
    const CoherentPeak peak = searched(seed, 0, {0, 0, 0}).value_or(CoherentPeak{});
    REQUIRE(peak.h > 10);
    if (peak.trials * std::exp(-0.398 * peak.h) < 0.1) ++beyond_one_in_ten;
  }
  CHECK(beyond_one_in_ten <= 3);
}

TEST_CASE("a black widow has its published properties") {
  TimingModel model;  // B1957+20
  model.spin = {622.122, -6.522e-15};
  model.orbit = circular_orbit(0.381967, 0.089225, {});
  const PulsarProperties star = properties_of(model);
  CHECK(star.period_rate / 1.685e-20 == doctest::Approx(1).epsilon(0.01));
  CHECK(star.age_years.value_or(0) == doctest::Approx(1.51e9).epsilon(0.01));
  CHECK(star.power_erg_per_second.value_or(0) == doctest::Approx(1.6e35).epsilon(0.01));
  CHECK(star.field_gauss.value_or(0) == doctest::Approx(1.67e8).epsilon(0.01));
  CHECK(std::abs(star.least_companion_solar_masses.value_or(0) - 0.022) < 0.001);
}

}  // namespace
}  // namespace spinseek
