#include "app/task/thermostat.h"

#include <bit>
#include <utility>

#include "base/log.h"

namespace spinseek {
namespace {

constexpr Seconds kBetweenReadings = 1;
constexpr int kDegreesToCool = 3;

}  // namespace

Thermostat::Thermostat(Clock& clock, Thermometer thermometer, int limit_celsius)
    : clock_(clock),
      thermometer_(std::move(thermometer)),
      limit_celsius_(limit_celsius),
      next_reading_(clock.now()) {
  if (!thermometer_()) log::warning("`gpu_max_temp`: this GPU's driver reports no temperature");
}

bool Thermostat::too_hot() {
  if (clock_.now() < next_reading_) return hot_;
  next_reading_ = clock_.now() + kBetweenReadings;
  const int celsius = thermometer_().value_or(0);
  const bool was_hot = hot_;
  hot_ = was_hot ? celsius > limit_celsius_ - kDegreesToCool : celsius >= limit_celsius_;
  // Pauses are logged ever more seldom, since BOINC keeps only the end of a log.
  if (hot_ && !was_hot && std::has_single_bit(++pauses_)) {
    log::info("the GPU is at {} C; pause {}, until it is at {} C", celsius, pauses_,
              limit_celsius_ - kDegreesToCool);
  }
  return hot_;
}

}  // namespace spinseek
