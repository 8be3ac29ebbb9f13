// Page-locked memory for one job's way to the device and back.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <tuple>

#include "kernels/backend/backend.h"
#include "kernels/gpu/device.h"

namespace spinseek::gpu {

// Makes a job's result, once the device has done the job.
using Reply = std::function<JobResult()>;

class Mailbox {
 public:
  explicit Mailbox(Device& device) : device_(&device) {}

  // One array of each type, with these lengths. What it held before may be lost.
  template <class... Types>
  std::tuple<std::span<Types>...> lay_out(decltype(sizeof(Types))... lengths) {
    const u64 bytes = (padded(lengths * sizeof(Types)) + ...);
    if (bytes > memory_.bytes) memory_ = device_->allocate_host(std::bit_ceil(bytes));
    auto* next = static_cast<std::byte*>(memory_.handle);
    return {take<Types>(next, lengths)...};
  }

 private:
  static u64 padded(u64 bytes) { return (bytes + 15) / 16 * 16; }

  template <class T>
  static std::span<T> take(std::byte*& next, std::size_t length) {
    const std::span<T> array(reinterpret_cast<T*>(next), length);
    next += padded(array.size_bytes());
    return array;
  }

  Device* device_;
  Memory memory_;
};

}  // namespace spinseek::gpu
