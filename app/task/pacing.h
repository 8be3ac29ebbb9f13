// The settings of how the host waits for a GPU. None of them changes a result.
#pragma once

namespace spinseek {

inline constexpr int kDefaultSleepMicroseconds = -100;
inline constexpr int kMaxSleepMicroseconds = 1'000'000;  // either way
inline constexpr int kMinDutyPercent = 1;

struct PacingOptions {
  // Over 0: sleep so long between looks at the GPU. Under 0: sleep until so long before the job is
  // expected to end. 0: leave the waiting to the driver.
  int sleep_fft_microseconds = kDefaultSleepMicroseconds;
  int sleep_kernel_microseconds = kDefaultSleepMicroseconds;
  // The share of the time that the GPU may be busy.
  int duty_percent = 100;
};

}  // namespace spinseek
