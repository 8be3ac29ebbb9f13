// What the GPU back end needs of CUDA or OpenCL: memory, kernels and markers on one in-order queue.
// Every failure is an exception that names the call.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include "base/integers.h"
#include "kernels/gpu/kernel_list.h"

namespace spinseek::gpu {

// Memory on a device, or page-locked on the host. It is freed with the last copy of this object.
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

struct Traits {
  std::string name;      // with the API, the number and the vendor
  std::string identity;  // the model and the driver, whatever the number
  std::string fft_library;
  u32 group_size = 0;  // SS_GROUP, the largest
  u32 multiprocessors = 0;
  u64 largest_buffer = 0;
  u64 memory_bytes = 0;
  bool integrated = false;  // its memory is the host's
  bool cheap_replays = false;
  bool tensor_cores = false;
  bool imitated_tensor_cores = false;  // their instructions run, but on the ordinary units
  u32 tensor_roundings = 1;            // in a product over 16 terms
  bool half_arithmetic = false;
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
  virtual void run(const Buffer<float>& bins, const Buffer<float>& cells, u32 count) = 0;
  virtual u64 scratch_bytes() const = 0;
};

struct Argument {
  const void* value;
  std::size_t bytes;

  // NOLINTBEGIN(google-explicit-constructor)
  template <class T>
  Argument(const Buffer<T>& buffer) : value(&buffer.handle), bytes(sizeof(void*)) {}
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
  virtual Memory allocate(u64 bytes) = 0;
  virtual Memory allocate_host(u64 bytes) = 0;  // page-locked, so that copies do not block
  virtual std::unique_ptr<LibraryFft> plan_fft(u32 log2_cells, u32 most_transforms) = 0;

  // These are queued, and return at once.
  virtual void write_bytes(const Memory& to, const void* from, u64 bytes) = 0;
  virtual void read_bytes(void* to, const Memory& from, u64 bytes) = 0;
  virtual void clear_bytes(const Memory& memory, u64 bytes) = 0;
  virtual void launch(Kernel kernel, u32 groups, std::span<const Argument> arguments) = 0;

  // Calls `enqueue`, or repeats more cheaply what it queued under the same key before.
  virtual void replay(const ReplayKey& /*key*/, const std::function<void()>& enqueue) { enqueue(); }
  virtual void forget_replays() {}

  virtual std::unique_ptr<Marker> make_marker() = 0;

  // Waits for the queue to empty, without spinning.
  void drain();

  // These too are queued, and take the start of the buffer.
  template <class T>
  void write(const Buffer<T>& to, std::type_identity_t<std::span<const T>> from) {
    if (!from.empty()) write_bytes(to, from.data(), from.size_bytes());
  }
  template <class T>
  void read(std::span<T> to, const Buffer<T>& from) {
    read_bytes(to.data(), from, to.size_bytes());
  }
  template <class T>
  void clear(const Buffer<T>& buffer, u64 length) {
    clear_bytes(buffer, length * sizeof(T));
  }

  template <class... Arguments>
  void run(Kernel kernel, u64 groups, const Arguments&... arguments) {
    const std::array<Argument, sizeof...(Arguments)> list{Argument(arguments)...};
    launch(kernel, static_cast<u32>(groups), list);
  }

  // With a thread for each item.
  template <class... Arguments>
  void run_over(Kernel kernel, u64 items, const Arguments&... arguments) {
    run(kernel, groups_for(kernel, items), arguments...);
  }

  u32 group_size(Kernel kernel) const { return gpu::group_size(kernel, traits().group_size); }
  u64 groups_for(Kernel kernel, u64 items) const {
    return (items + group_size(kernel) - 1) / group_size(kernel);
  }
};

}  // namespace spinseek::gpu
