// A device's memory, taken against a limit, and a workload as it lies there.
#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include "kernels/backend/pairing.h"
#include "kernels/backend/workload.h"
#include "kernels/gpu/device.h"

namespace spinseek::gpu {

// Copies share the account.
class Allowance {
 public:
  Allowance(Device& on, u64 limit) : device(on), limit_(limit) {}

  u64 limit() const { return limit_; }

  // Counts against the limit for as long as it lives. Throws DeviceUnavailable beyond the limit.
  template <class T>
  Buffer<T> allocate(u64 length) {
    return {allocate_bytes(length * sizeof(T))};
  }
  Memory allocate_bytes(u64 bytes);
  // The same for memory that a library holds: it counts until the receipt goes.
  std::shared_ptr<void> charge(u64 bytes);
  u64 memory_used() const { return *used_; }

  template <class T>
  Buffer<T> upload(std::span<const T> values) {
    Buffer<T> buffer = allocate<T>(values.size());
    device.write(buffer, values);
    device.drain();
    return buffer;
  }

  // Replaces a buffer that is too short, once the device has done with it.
  template <class T>
  void make_room(Buffer<T>& buffer, u64 length) {
    if (length <= buffer.size()) return;
    device.drain();
    device.forget_replays();
    buffer = {};
    buffer = allocate<T>(std::bit_ceil(std::max(length, kLeastRoomBytes / sizeof(T))));
  }

  // Kernels that take a thread for each pair get no more at a launch. The usual number takes an
  // H100 0.35 ms.
  u32 launch_pairs() const { return (1U << 22) / launch_divisor; }

  Device& device;
  unsigned launch_divisor = 1;  // as LaunchCaution gives it

 private:
  static constexpr u64 kLeastRoomBytes = 1 << 18;

  u64 limit_;
  std::shared_ptr<u64> used_ = std::make_shared<u64>(0);
};

// What follows the tally: the counts of so many slots, and so many cells that enter the cascade.
struct EntryRoom {
  u32 slots = 0;
  u32 cells = 0;

  u32 count_words() const { return slots * SS_MAX_STAGES; }
};

class Resident : public Allowance {
 public:
  Resident(const Allowance& allowance, const Workload& loaded, const Pairing& paired,
           EntryRoom room_for_entries);

  u32 photon_count() const { return static_cast<u32>(workload.photons.size()); }
  u32 most_templates() const;  // of any band

  const Workload& workload;
  const Pairing& pairing;
  const EntryRoom entry_room;

  Buffer<Photon> photons;
  Buffer<PairIndex> pair_indices;
  Buffer<PairTerms> pair_terms;  // only of listed pairs
  // These are the templates of the present screen job.
  Buffer<Template> templates;
  Buffer<ScreenSettings> settings;
  Buffer<Tally> tally;
};

}  // namespace spinseek::gpu
