#include "tests/emulated/emulated_device.h"

#include <cstring>
#include <stdexcept>
#include <tuple>

#include "kernels/gpu/tensor_layout.h"
#include "tests/emulated/builtins.h"

// One block runs at a time, so its shared memory is static.
#define SS_GROUP SS_FULL_GROUP
#include "kernels/gpu/device/dialect.cl"
#undef SS_SHARED
#define SS_SHARED static

namespace spinseek::tensor {
uint4 stage[kColumnSharedBytes / sizeof(uint4)];
uint4 shared[kRowSharedBytes / sizeof(uint4)];
}  // namespace spinseek::tensor

#include "kernels/cuda/tensor_columns.cuh"
#include "kernels/cuda/tensor_lists.cuh"
#include "kernels/cuda/tensor_rows.cuh"
#include "kernels/gpu/device/cascade.cl"
#include "kernels/gpu/device/direct.cl"
#include "kernels/gpu/device/fused.cl"
#include "kernels/gpu/device/library.cl"
#include "kernels/gpu/device/rescore.cl"

namespace spinseek::emulated {
namespace {

using Arguments = std::span<const gpu::Argument>;

template <class... Types>
void call(void (*kernel)(Types...), u32 blocks, u32 threads, Arguments arguments) {
  if (arguments.size() != sizeof...(Types)) throw std::logic_error("a wrong number of arguments");
  const gpu::Argument* next = arguments.data();
  const auto take = [&next]<class T>(T& value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some are pointers
    if (next->bytes != sizeof(T)) throw std::logic_error("an argument of the wrong size");
    std::memcpy(&value, next->value, next->bytes);
    ++next;
  };
  std::tuple<Types...> values;
  std::apply([&](Types&... value) { (take(value), ...); }, values);
  run_grid(blocks, threads, [&] { std::apply(kernel, values); });
}

// Calls use(code, threads) with the kernel's function and the size of its block.
void with_kernel(gpu::Kernel kernel, bool split_barriers, auto use) {
  using namespace tensor;
  switch (kernel) {
#define SS_CASE(name, threads) \
  case gpu::Kernel::name:      \
    return use(name, threads);
    SS_PORTABLE_KERNELS(SS_CASE)
    SS_LIST_KERNELS(SS_CASE)
    case gpu::Kernel::byte_columns:
      return use(split_barriers ? columns<true, true> : columns<true, false>, kColumnThreads);
    case gpu::Kernel::byte_rows:
      return use(rows<true>, kRowThreads);
    case gpu::Kernel::half_columns:
      return use(columns<false>, kColumnThreads);
    case gpu::Kernel::half_rows:
      return use(rows<false>, kRowThreads);
    default:
      throw std::logic_error("CUDA has no such kernel");
  }
}

struct Reached final : gpu::Marker {
  void place() override {}
  bool reached() override { return true; }
  void wait() override {}
};

class Device final : public gpu::Device {
 public:
  explicit Device(Card card)
      : traits_{.name = "emulated CUDA",
                .identity = "emulated",
                .fft_library = "",
                .group_size = SS_GROUP,
                .multiprocessors = card.multiprocessors,
                .largest_buffer = u64{1} << 30,
                .memory_bytes = u64{1} << 30,
                .cheap_replays = true,
                .tensor_cores = true,
                .tensor_roundings = card.tensor_roundings},
        split_barriers_(card.split_barriers) {}

  const gpu::Traits& traits() const override { return traits_; }

  // Of NaNs, so that reading what nothing wrote shows.
  gpu::Memory allocate(u64 bytes) override {
    const auto memory = std::make_shared<std::vector<u32>>((bytes + 3) / 4, ~0U);
    return {memory, memory->data(), bytes};
  }
  gpu::Memory allocate_host(u64 bytes) override { return allocate(bytes); }
  std::unique_ptr<gpu::LibraryFft> plan_fft(u32, u32) override {
    throw std::logic_error("there is no library");
  }

  void write_bytes(const gpu::Memory& to, const void* from, u64 bytes) override {
    std::memcpy(to.handle, from, bytes);
  }
  void read_bytes(void* to, const gpu::Memory& from, u64 bytes) override {
    std::memcpy(to, from.handle, bytes);
  }
  void clear_bytes(const gpu::Memory& memory, u64 bytes) override {
    std::memset(memory.handle, 0, bytes);
  }

  void launch(gpu::Kernel kernel, u32 groups, Arguments arguments) override {
    tensor_roundings = traits_.tensor_roundings;
    with_kernel(kernel, split_barriers_,
                [&](auto code, u32 threads) { call(code, groups, threads, arguments); });
  }

  std::unique_ptr<gpu::Marker> make_marker() override { return std::make_unique<Reached>(); }

 private:
  gpu::Traits traits_;
  bool split_barriers_;
};

}  // namespace

std::unique_ptr<gpu::Device> make_device(Card card) { return std::make_unique<Device>(card); }

std::vector<std::size_t> argument_sizes(gpu::Kernel kernel) {
  std::vector<std::size_t> sizes;
  with_kernel(kernel, true, [&]<class... Types>(void (*)(Types...), u32) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some are pointers
    sizes = {sizeof(Types)...};
  });
  return sizes;
}

}  // namespace spinseek::emulated
