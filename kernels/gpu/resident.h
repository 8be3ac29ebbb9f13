// A workload as it lies on a GPU, and the account of the memory taken for it.
#pragma once

#include "kernels/backend/pairing.h"
#include "kernels/backend/workload.h"
#include "kernels/gpu/device.h"

namespace spinseek::gpu {

// Kernels that take a thread a pair get no more at a launch: 0.35 ms on an H100.
inline constexpr u32 kLaunchPairs = 1U << 22;

class Resident {
 public:
  Resident(Device& on, const Workload& loaded, const Pairing& paired, u64 memory_limit);

  // Counts against the limit until this object goes. Throws DeviceUnavailable beyond it.
  Buffer allocate(u64 bytes);
  void count_memory(u64 bytes);
  u64 memory_used() const { return used_; }

  template <class T>
  Buffer upload(std::span<const T> values) {
    Buffer buffer = allocate(values.size_bytes());
    device.write(buffer, values.data(), values.size_bytes());
    device.drain();
    return buffer;
  }

  u32 photon_count() const { return static_cast<u32>(workload.photons.size()); }

  Device& device;
  const Workload& workload;
  const Pairing& pairing;

  std::vector<u32> band_templates;  // where each band's start in `templates`
  Buffer photons;
  Buffer templates;
  Buffer pair_indices;
  Buffer settings;  // the present screen job's
  Buffer tally;

 private:
  u64 limit_;
  u64 used_ = 0;
};

}  // namespace spinseek::gpu
