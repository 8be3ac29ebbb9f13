// A loaded workload with all its buffers: turns screens and rescoring into launches.
#pragma once

#include <optional>

#include "kernels/backend/backend.h"
#include "kernels/gpu/device_cascade.h"
#include "kernels/gpu/mailbox.h"
#include "kernels/gpu/records.h"
#include "kernels/gpu/screen.h"

namespace spinseek::gpu {

class Engine {
 public:
  // With no variant, it uses the library's transform. Throws DeviceUnavailable if it does not fit.
  Engine(const Allowance& allowance, const Workload& workload, const Pairing& pairing,
         std::optional<Variant> variant, Room room);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Later transforms take no more cells at a launch, if they can be cut so fine.
  void limit_launches(u64 cells) { launch_cells_ = cells; }

  Reply enqueue(const ScreenJob& job, Mailbox& mailbox);
  Reply enqueue(const RescoreJob& job, Mailbox& mailbox);

 private:
  ScreenSettings settings_for(const ScreenJob& job, const Screen& screen,
                              const CascadeBatch& cascade_batch) const;
  void enqueue_sub_batches(const ScreenJob& job, u32 all_templates, Screen& screen, bool rough,
                           const CascadeBatch& cascade_batch);

  Resident resident_;
  ScreenSet screens_;
  std::optional<DeviceCascade> cascade_;
  u32 score_parts_;
  Buffer<CellPhases> cell_phases_;
  Buffer<CellAddress> cells_;
  Buffer<Template> cell_templates_;
  Buffer<Score> scores_;
  u64 launch_cells_ = kAnyLaunch;
};

}  // namespace spinseek::gpu
