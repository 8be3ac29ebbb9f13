#include "app/fit/properties.h"

#include "app/timing/solar_system.h"

namespace spinseek {

PulsarProperties properties_of(const TimingModel& model) {
  double f0 = model.spin.at(0);
  double f1 = model.f1();
  for (const Glitch& glitch : model.glitches) {
    if (glitch.epoch > model.epoch) continue;
    f0 += glitch.steps[1] + glitch.steps[2] * (model.epoch - glitch.epoch);
    f1 += glitch.steps[2];
  }
  PulsarProperties star{1 / f0, f1 == 0 ? 0 : -f1 / (f0 * f0)};
  if (f1 < 0) {
    star.age_years = -f0 / (2 * f1) / kSecondsPerYear;
    star.power_erg_per_second = -kRadiansPerTurn * kRadiansPerTurn * 1e45 * f0 * f1;
    star.field_gauss = 3.2e19 * std::sqrt(star.period_seconds * star.period_rate);
  }
  if (model.orbit) {
    // The mass function: m³ / (M + m)² = (2π fb)² a1³ / T☉.
    const double function = std::pow(kRadiansPerTurn * model.orbit->frequency[0], 2) *
                            std::pow(model.orbit->a1_light_seconds, 3) / kSolarMassSeconds;
    double mass = 0;
    for (int round = 0; round < 60; ++round) mass = std::cbrt(function * std::pow(1.4 + mass, 2));
    star.least_companion_solar_masses = mass;
  }
  return star;
}

}  // namespace spinseek
