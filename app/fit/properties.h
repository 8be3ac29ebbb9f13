// What a timing solution says about the star, by the usual conventions.
#pragma once

#include <optional>

#include "app/timing/timing_model.h"

namespace spinseek {

struct PulsarProperties {
  double period_seconds = 0;  // at the epoch, after any earlier glitch
  double period_rate = 0;     // as observed, with no correction for motion
  // These are P / 2Ṗ, 4π² I Ṗ / P³ for I = 1e45 g cm², and 3.2e19 √(P Ṗ). They need Ṗ above 0.
  std::optional<double> age_years{};
  std::optional<double> power_erg_per_second{};
  std::optional<double> field_gauss{};
  // This takes a pulsar of 1.4 solar masses, in an orbit seen edge on.
  std::optional<double> least_companion_solar_masses{};
};

PulsarProperties properties_of(const TimingModel& model);

}  // namespace spinseek
