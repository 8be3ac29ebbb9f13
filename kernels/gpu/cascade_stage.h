// The host's side of kernels/gpu/device/cascade.cl. A screen job runs in bouts: some trials, whose
// entrants gather on the device, and then every rung.
#pragma once

#include <array>

#include "kernels/backend/backend.h"
#include "kernels/gpu/resident.h"

namespace spinseek::gpu {

struct Bout {
  u32 trials = 0;          // at most
  u32 room = 0;            // for entrants
  u32 launch_runners = 0;  // at most
};

class CascadeStage {
 public:
  explicit CascadeStage(Resident& resident);

  Bout bout_for(const ScreenJob& job) const;
  void enqueue(const Bout& bout);

 private:
  Resident& resident_;
  const Cascade& cascade_;
  Buffer<Rung> rungs_;
  Buffer<Visit> visits_;
  Buffer<Link> links_;
  std::array<Buffer<Runner>, 2> runners_;  // that the even and the odd rungs leave
};

}  // namespace spinseek::gpu
