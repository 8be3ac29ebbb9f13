// The library recipe: clear, scatter, one complex-to-real transform, scan. Small transforms go in
// batches.
#include <algorithm>
#include <bit>

#include "kernels/gpu/pair_builder.h"
#include "kernels/gpu/screen.h"

namespace spinseek::gpu {
namespace {

class LibraryScreen : public Screen {
 public:
  LibraryScreen(Resident& resident, Room room)
      : resident_(resident), pairs_(resident, room.for_pairs, 0) {
    const Workload& workload = resident.workload;
    // The bins, the cells and the library's own scratch are each 4 bytes a cell.
    const u64 fit = std::min({room.for_transforms / (12 * u64{workload.cells()}), workload.trials(),
                              u64{8} * resident.launch_pairs() / resident.pairing.pairs()});
    batch_ = std::bit_floor(std::max<u64>(fit, 1));
    bins_ = resident.allocate<float>(batch_ * bin_floats());
    cells_ = resident.allocate<float>(u64{batch_} * workload.cells());
    fft_ = resident.device.plan_fft(workload.log2_cells, batch_);
    fft_receipt_ = resident.charge(fft_->scratch_bytes());
  }

  void build_pairs(u32 templates) override { pairs_.list(templates); }

  void transform(const SubBatch& sub_batch) override {
    Device& device = resident_.device;
    const u32 trials = sub_batch.templates * sub_batch.f1_count;
    for (u32 first = 0; first < trials; first += batch_) {
      const u32 count = std::min(batch_, trials - first);
      device.clear(bins_, count * bin_floats());
      device.run(Kernel::scatter_pairs,
                 count * device.groups_for(Kernel::scatter_pairs, resident_.pairing.pairs()),
                 resident_.settings, pairs_.entries, sub_batch.f1_count, first, bins_);
      fft_->run(bins_, cells_, count);
      device.run_over(Kernel::scan_cells, u64{count} * resident_.workload.cells() / 4,
                      resident_.settings, cells_, sub_batch.f1_count, first, resident_.tally);
    }
  }

  // A library's launches are its own.
  u32 launch_limit(double /*trials*/) const override { return batch_; }

  // Many pairs added to one bin in fp32 can all round the same way.
  Margin margin(double peak_limit) const override {
    const double per_bin = 8.0 * resident_.pairing.pairs() / resident_.workload.cells();
    return {rounding_margin(resident_.pairing) + peak_limit * (0x1p-14 + 0x1p-24 * per_bin), 0};
  }

  u32 most_templates() const { return pairs_.most_templates(); }
  const Memory& scratch() const { return cells_; }

 private:
  u64 bin_floats() const { return u64{resident_.workload.cells()} + 2; }

  Resident& resident_;
  PairBuilder pairs_;
  u32 batch_ = 1;
  Buffer<float> bins_;
  Buffer<float> cells_;
  std::unique_ptr<LibraryFft> fft_;
  std::shared_ptr<void> fft_receipt_;
};

}  // namespace

ScreenSet make_library_screens(Resident& resident, Room room) {
  const auto screen = std::make_shared<LibraryScreen>(resident, room);
  return {screen, screen, screen->most_templates(), screen->scratch()};
}

}  // namespace spinseek::gpu
