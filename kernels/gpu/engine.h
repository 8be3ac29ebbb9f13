// A loaded workload with all its buffers: turns each kind of job into launches.
#pragma once

#include <optional>

#include "kernels/backend/backend.h"
#include "kernels/gpu/cascade_stage.h"
#include "kernels/gpu/mailbox.h"
#include "kernels/gpu/records.h"
#include "kernels/gpu/screen.h"

namespace spinseek::gpu {

// Makes a job's result, once the device has done the job.
using Reply = std::function<JobResult()>;

class Engine {
 public:
  // With no variant, it uses the library's transform. Throws DeviceUnavailable if it does not fit.
  Engine(Device& device, const Workload& workload, const Pairing& pairing,
         std::optional<Variant> variant, Room room, u64 memory_limit);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  u64 memory_used() const { return resident_.memory_used(); }

  Reply enqueue(const ScreenJob& job, Mailbox& mailbox);
  Reply enqueue(const RescoreJob& job, Mailbox& mailbox);
  Reply enqueue(const FollowJob& job, Mailbox& mailbox);

 private:
  ScreenSettings settings_for(const ScreenJob& job, const Screen& screen, const Bout& bout) const;
  void enqueue_rounds(const ScreenJob& job, u32 all_templates, Screen& screen, bool rough,
                      const Bout& bout);

  Resident resident_;
  ScreenSet screens_;
  std::optional<CascadeStage> cascade_;
  u32 score_parts_;
  Buffer<CellPhases> cell_phases_;
  Buffer<CellAddress> cells_;
  Buffer<Template> cell_templates_;
  Buffer<Score> scores_;
  Buffer<Photon> follow_photons_;
  Buffer<u32> follow_blocks_;
  Buffer<FollowPoint> follow_points_;
  Buffer<i64> follow_scores_;
};

}  // namespace spinseek::gpu
