#include "kernels/gpu/allowance.h"

#include "base/error.h"

namespace spinseek::gpu {

Memory Allowance::allocate_bytes(u64 bytes) {
  if (bytes > device.traits().largest_buffer) {
    throw DeviceUnavailable("it allows no buffer of {} MiB", bytes >> 20);
  }
  std::shared_ptr<void> receipt = charge(bytes);
  Memory memory = device.allocate(bytes);
  memory.owner = std::make_shared<std::array<std::shared_ptr<void>, 2>>(
      std::array{std::move(receipt), std::move(memory.owner)});
  return memory;
}

std::shared_ptr<void> Allowance::charge(u64 bytes) {
  if (*used_ + bytes > limit_) {
    throw DeviceUnavailable("its buffers are limited to {} MiB", limit_ >> 20);
  }
  *used_ += bytes;
  return {nullptr, [used = used_, bytes](void*) { *used -= bytes; }};
}

}  // namespace spinseek::gpu
