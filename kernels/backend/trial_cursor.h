// Walks a workload's trials in order, a batch at a time.
#pragma once

#include "kernels/backend/backend.h"
#include "kernels/backend/workload.h"

namespace spinseek {

class TrialCursor {
 public:
  TrialCursor(const Workload& workload, u64 position);

  // The trials passed, in all and in the present band.
  u64 position() const { return band_start_ + in_band_; }
  u64 band_start() const { return band_start_; }
  bool at_end() const { return band_ == workload_->bands.size(); }

  // The next batch, of 1 to `most` trials: whole templates where they fit, else a part of one.
  Batch take(u64 most);

 private:
  void settle();

  const Workload* workload_;
  u32 band_ = 0;
  u64 band_start_ = 0;
  u64 in_band_;
};

}  // namespace spinseek
