#include "kernels/backend/trial_cursor.h"

#include <algorithm>

namespace spinseek {

TrialCursor::TrialCursor(const Workload& workload, u64 position)
    : workload_(&workload), in_band_(position) {
  settle();
}

Batch TrialCursor::take(u64 most) {
  const Band& band = workload_->bands[band_];
  Batch batch{band_, static_cast<u32>(in_band_ / band.f1_count), 1,
              static_cast<u32>(in_band_ % band.f1_count), band.f1_count};
  if (batch.first_f1 == 0 && most >= band.f1_count) {
    batch.templates =
        std::min<u64>(std::min(most, band.trials() - in_band_) / band.f1_count, kMaxJobTemplates);
  } else {
    batch.f1_count = std::clamp<u64>(most, 1, band.f1_count - batch.first_f1);
  }
  in_band_ += batch.trials();
  settle();
  return batch;
}

void TrialCursor::settle() {
  while (!at_end() && in_band_ >= workload_->bands[band_].trials()) {
    const u64 trials = workload_->bands[band_++].trials();
    in_band_ -= trials;
    band_start_ += trials;
  }
}

}  // namespace spinseek
