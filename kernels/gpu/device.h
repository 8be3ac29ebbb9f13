// What the GPU back end needs of CUDA or OpenCL: memory, kernels and markers on one in-order queue.
// Every failure is an exception that names the call.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "kernels/gpu/kernel_list.h"

namespace spinseek::gpu {

struct Traits {
  std::string name;      // with the API, the number and the vendor
  std::string identity;  // the model and the driver, whatever the number
  std::string fft_library;
  u32 group_size = 0;  // SS_GROUP
  u32 multiprocessors = 0;
  u64 largest_buffer = 0;
  u64 memory_bytes = 0;
  bool cheap_replays = false;
  bool tensor_cores = false;
  bool half_arithmetic = false;
};

// Memory that is freed with the last copy of this object.
struct Buffer {
  std::shared_ptr<void> owner;
  void* handle = nullptr;  // as a kernel takes it; for host memory, the address
  u64 bytes = 0;
};

class Marker {
 public:
  virtual ~Marker() = default;
  virtual void place() = 0;  // after all that is queued, which it also starts
  virtual bool reached() = 0;
  virtual void wait() = 0;
};

// Unscaled complex-to-real transforms with the positive sign, each of N/2 + 1 bins to N cells.
class LibraryFft {
 public:
  virtual ~LibraryFft() = default;
  // It may also transform what follows the first `count`, up to the number that it was planned for.
  virtual void run(const Buffer& bins, const Buffer& cells, u32 count) = 0;
  virtual u64 scratch_bytes() const = 0;
};

struct Argument {
  const void* value;
  std::size_t bytes;

  // NOLINTBEGIN(google-explicit-constructor)
  Argument(const Buffer& buffer) : value(&buffer.handle), bytes(sizeof(void*)) {}
  template <class T>
  Argument(const T& plain) : value(&plain), bytes(sizeof(T)) {}
  // NOLINTEND(google-explicit-constructor)
};

// Names a run of launches whose arguments depend on nothing else.
using ReplayKey = std::array<u32, 7>;

class Device {
 public:
  virtual ~Device() = default;

  virtual const Traits& traits() const = 0;

  // These throw DeviceUnavailable when the memory is not to be had.
  virtual Buffer allocate(u64 bytes) = 0;
  virtual Buffer allocate_host(u64 bytes) = 0;  // page-locked, so that copies do not block
  virtual std::unique_ptr<LibraryFft> plan_fft(u32 log2_cells, u32 most_transforms) = 0;

  // These are queued, and return at once.
  virtual void write(const Buffer& to, const void* from, u64 bytes) = 0;
  virtual void read(void* to, const Buffer& from, u64 bytes) = 0;
  virtual void clear(const Buffer& buffer, u64 bytes) = 0;
  virtual void launch(Kernel kernel, u32 groups, std::span<const Argument> arguments) = 0;

  // Calls `enqueue`, or repeats more cheaply what it queued under the same key before.
  virtual void replay(const ReplayKey& /*key*/, const std::function<void()>& enqueue) { enqueue(); }
  virtual void forget_replays() {}

  virtual std::unique_ptr<Marker> make_marker() = 0;

  // Waits for the queue to empty, without spinning.
  void drain();

  template <class... Arguments>
  void run(Kernel kernel, u64 groups, const Arguments&... arguments) {
    const std::array<Argument, sizeof...(Arguments)> list{Argument(arguments)...};
    launch(kernel, static_cast<u32>(groups), list);
  }

  // The groups that give each item a thread.
  u64 groups_for(u64 items) const {
    return (items + traits().group_size - 1) / traits().group_size;
  }
};

}  // namespace spinseek::gpu
