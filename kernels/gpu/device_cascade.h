// The host's side of kernels/gpu/device/cascade.cl. A screen job is cut into cascade batches. The
// cells of a batch's trials that enter the cascade gather on the device, and then go through every
// stage together.
#pragma once

#include <array>

#include "kernels/backend/backend.h"
#include "kernels/gpu/memory.h"

namespace spinseek::gpu {

struct CascadeBatch {
  u32 trials = 0;             // at most
  u32 room = 0;               // for the cells that enter
  u32 launch_candidates = 0;  // at most
};

class DeviceCascade {
 public:
  explicit DeviceCascade(Resident& resident);

  CascadeBatch batch_for(const ScreenJob& job) const;
  void enqueue(const CascadeBatch& cascade_batch);

 private:
  Resident& resident_;
  const Cascade& cascade_;
  Buffer<Stage> stages_;
  Buffer<StagePhoton> stage_photons_;
  Buffer<Link> links_;
  std::array<Buffer<CascadeCandidate>, 2> candidates_;  // the outputs of even and of odd stages
};

}  // namespace spinseek::gpu
