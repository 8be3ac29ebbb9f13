// A card that has hung or been reset gets shorter launches.
#include "kernels/gpu/launch_caution.h"

#include <map>

#include "app/synthetic/reference_task.h"
#include "kernels/gpu/gpu_backend.h"
#include "tests/support/testing.h"
#include "tests/support/workloads.h"

namespace spinseek::testing {
namespace {

using LargestLaunches = std::map<gpu::Kernel, u32>;

// It runs nothing, and notes the most groups that each kernel is launched with.
class IdleDevice final : public gpu::Device {
 public:
  explicit IdleDevice(LargestLaunches& largest) : largest_(largest) {}

  const gpu::Traits& traits() const override { return traits_; }
  gpu::Memory allocate(u64 bytes) override { return {nullptr, nullptr, bytes}; }
  gpu::Memory allocate_host(u64 bytes) override {
    const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
    return {memory, memory->data(), bytes};
  }
  std::unique_ptr<gpu::LibraryFft> plan_fft(u32, u32) override { return nullptr; }
  void write_bytes(const gpu::Memory&, const void*, u64) override {}
  void read_bytes(void*, const gpu::Memory&, u64) override {}
  void clear_bytes(const gpu::Memory&, u64) override {}
  void launch(gpu::Kernel kernel, u32 groups, std::span<const gpu::Argument>) override {
    largest_[kernel] = std::max(largest_[kernel], groups);
  }
  std::unique_ptr<gpu::Marker> make_marker() override { return std::make_unique<Reached>(); }

 private:
  struct Reached final : gpu::Marker {
    void place() override {}
    bool reached() override { return true; }
    void wait() override {}
  };

  LargestLaunches& largest_;
  gpu::Traits traits_{.name = "idle",
                      .identity = "idle",
                      .fft_library = "",
                      .group_size = SS_FULL_GROUP,
                      .multiprocessors = 8,
                      .largest_buffer = u64{1} << 32,
                      .memory_bytes = u64{1} << 32};
};

LargestLaunches launches_after(unsigned faults, const std::filesystem::path& cache_folder) {
  const Workload workload =
      reference_workload({.photons = 36000, .log2_cells = 18, .templates = 1});
  const Pairing pairing(workload);
  REQUIRE(pairing.pairs() > 1 << 22);
  LargestLaunches largest;
  DeviceChoice choice;
  choice.variant = "half-storage";
  choice.cache_folder = cache_folder;
  const auto backend = gpu::make_backend(std::make_unique<IdleDevice>(largest), choice);
  backend->allow_for_faults(faults);
  backend->load(workload, pairing);
  ScreenJob screen = whole_band(workload);
  screen.launch_trials = 16;
  backend->submit(screen);
  backend->submit(RescoreJob{0, std::vector<CellAddress>(16), 16});
  return largest;
}

TEST_CASE("each of two faults quarters the launches, also for the next task") {
  const ScratchFolder cache;
  const LargestLaunches usual = launches_after(0, cache / "");
  for (const auto& [faults, divisor] : {std::pair(1U, 4U), {0, 4}, {2, 16}, {9, 16}}) {
    const LargestLaunches shorter = launches_after(faults, cache / "");
    using enum gpu::Kernel;
    for (const gpu::Kernel kernel :
         {index_pairs, sort_entries, fused_columns, fused_rows, score_cells}) {
      CHECK(shorter.at(kernel) * divisor == usual.at(kernel));
    }
  }
}

TEST_CASE("a fault is remembered for a week, and only of that card") {
  constexpr double kDay = 86400;
  const ScratchFolder cache;
  gpu::LaunchCaution(cache / "", "card", 100 * kDay).allow_for(1);
  CHECK(gpu::LaunchCaution(cache / "", "card", 106 * kDay).divisor() == 4);
  CHECK(gpu::LaunchCaution(cache / "", "card", 108 * kDay).divisor() == 1);
  CHECK(gpu::LaunchCaution(cache / "", "another card", 100 * kDay).divisor() == 1);
}

}  // namespace
}  // namespace spinseek::testing
