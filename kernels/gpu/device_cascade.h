// The host's side of kernels/gpu/device/cascade.cl. A screen job runs in bouts: some trials, whose
// entrants gather on the device, and then every rung.
#pragma once

#include <array>

#include "kernels/backend/backend.h"
#include "kernels/gpu/resident.h"

namespace spinseek::gpu {

struct Bout {
  u32 trials = 0;             // at most
  u32 room = 0;               // for entrants
  u32 launch_candidates = 0;  // at most
};

class DeviceCascade {
 public:
  explicit DeviceCascade(Resident& resident);

  Bout bout_for(const ScreenJob& job) const;
  void enqueue(const Bout& bout);

 private:
  Resident& resident_;
  const Cascade& cascade_;
  Buffer<Stage> stages_;
  Buffer<StagePhoton> stage_photons_;
  Buffer<Link> links_;
  std::array<Buffer<CascadeCandidate>, 2> candidates_;  // that the even and the odd rungs leave
};

}  // namespace spinseek::gpu
