// Memory on a device, or page-locked on the host.
#pragma once

#include <memory>

#include "base/integers.h"

namespace spinseek::gpu {

// It is freed with the last copy of this object.
struct Memory {
  std::shared_ptr<void> owner;
  void* handle = nullptr;  // as a kernel takes it; for host memory, the address
  u64 bytes = 0;
};

// An array on the device.
template <class T>
struct Buffer : Memory {
  u64 size() const { return bytes / sizeof(T); }
};

// The same memory, put to another use.
template <class T>
Buffer<T> reused_as(const Memory& memory) {
  return {memory};
}

}  // namespace spinseek::gpu
