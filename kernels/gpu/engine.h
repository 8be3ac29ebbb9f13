// A loaded workload with all its buffers: turns each kind of job into launches.
#pragma once

#include <optional>

#include "kernels/backend/backend.h"
#include "kernels/gpu/records.h"
#include "kernels/gpu/screen.h"

namespace spinseek::gpu {

// Page-locked memory for one job's way to the device and back.
class Mailbox {
 public:
  explicit Mailbox(Device& device) : device_(&device) {}

  // Room for at least so many bytes. What it held before may be lost.
  std::byte* reserve(u64 bytes);
  const std::byte* data() const { return static_cast<const std::byte*>(memory_.handle); }

 private:
  Device* device_;
  Buffer memory_;
};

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
  ScreenSettings settings_for(const ScreenJob& job, const Screen& screen) const;
  void enqueue_rounds(const ScreenJob& job, Screen& screen, bool rough);
  void make_room(Buffer& buffer, u64 bytes);

  Resident resident_;
  ScreenSet screens_;
  u32 score_parts_;
  Buffer cell_phases_;
  Buffer cells_;
  Buffer scores_;
  Buffer follow_photons_;
  Buffer follow_blocks_;
  Buffer follow_points_;
  Buffer follow_scores_;
};

}  // namespace spinseek::gpu
