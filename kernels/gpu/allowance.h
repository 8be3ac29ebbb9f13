// A device's memory, taken against a limit. Copies share the account.
#pragma once

#include <algorithm>
#include <bit>
#include <memory>

#include "kernels/gpu/device.h"

namespace spinseek::gpu {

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

  Device& device;

 private:
  static constexpr u64 kLeastRoomBytes = 1 << 18;

  u64 limit_;
  std::shared_ptr<u64> used_ = std::make_shared<u64>(0);
};

}  // namespace spinseek::gpu
