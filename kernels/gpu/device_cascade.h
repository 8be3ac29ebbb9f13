// The host's side of kernels/gpu/device/cascade.cl. A screen job is cut into cascade batches. The
// cells of a batch's trials that enter the cascade gather on the device, and then go through every
// stage together.
#pragma once

#include <array>

#include "kernels/backend/backend.h"
#include "kernels/gpu/memory.h"

namespace spinseek::gpu {

// With no cascade, a batch is a whole job.
struct CascadeBatch {
  u32 slots = ~0U;            // the most templates
  u32 f1_count = ~0U;         // the most spin-downs of each
  u32 room = 0;               // for the cells that enter a slot
  u32 launch_candidates = 0;  // at most
};

// Returns what a cascade can hold at once within about so many bytes.
EntryRoom entry_room(const Workload& workload, u64 bytes);

class DeviceCascade {
 public:
  explicit DeviceCascade(Resident& resident);

  CascadeBatch batch_for(const ScreenJob& job) const;
  void enqueue(const CascadeBatch& batch);

 private:
  void enqueue_stage(u32 number, const CascadeBatch& batch);

  Resident& resident_;
  const Cascade& cascade_;
  Buffer<StageDesign> design_;
  Buffer<Photon> photons_;
  Buffer<i32> tables_;
  Buffer<Stage> stages_;
  Buffer<StagePhoton> stage_photons_;
  Buffer<Link> links_;
  std::array<Buffer<u32>, 2> candidates_;  // the outputs of even and of odd stages
};

}  // namespace spinseek::gpu
