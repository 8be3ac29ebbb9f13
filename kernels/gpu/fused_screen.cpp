// The host's side of the fused transforms: kernels/gpu/device/fused.cl and the tensor-core kernels.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels/gpu/pair_builder.h"
#include "kernels/gpu/records.h"
#include "kernels/gpu/screen.h"
#include "kernels/gpu/tensor_layout.h"

namespace spinseek::gpu {
namespace {

// How the portable kernels cut a trial.
struct PlaneShape {
  u32 log2_columns;
  u32 log2_rows;
  u32 log2_slices;

  PlaneShape(const Workload& workload, const Traits& traits) {
    const u32 log2_points = workload.log2_cells - 1;
    const u32 log2_group_points = std::countr_zero(SS_THREAD_POINTS * traits.group_size);
    log2_columns = std::min(log2_points, log2_group_points);
    // With eight columns to a group, pass 1 stores whole 32-byte sectors.
    log2_rows = std::min(log2_points - log2_columns, log2_group_points - 3);
    log2_slices = log2_points - log2_columns - log2_rows;
  }

  u64 points() const { return u64{1} << (log2_rows + log2_columns); }
};

class PortableScreen : public Screen {
 public:
  PortableScreen(Resident& resident, std::shared_ptr<PairBuilder> pairs, Buffer<std::byte> middle,
                 Variant variant)
      : resident_(resident),
        pairs_(std::move(pairs)),
        middle_(std::move(middle)),
        shape_(resident.workload, resident.device.traits()),
        halves_(variant != Variant::fp32 ? 1 : 0),
        fp16_(variant == Variant::fp16) {}

  void build_pairs(u32 templates) override {
    pairs_->sort(templates, 1U << shape_.log2_columns, std::numeric_limits<u32>::max());
  }

  void transform(const Round& round) override {
    Device& device = resident_.device;
    const u32 planes = round.templates * round.f1_count << shape_.log2_slices;
    const Kernel columns = fp16_ ? Kernel::fp16_columns : Kernel::fused_columns;
    const u64 plane_threads = shape_.points() / SS_THREAD_POINTS;
    for (u32 first = 0; first < planes; first += round.launch_limit) {
      const u32 count = std::min(round.launch_limit, planes - first);
      device.run(columns, count * device.groups_for(columns, plane_threads), resident_.settings,
                 pairs_->starts, pairs_->entries, pairs_->loads, shape_.log2_rows,
                 shape_.log2_columns, round.f1_count, first, halves_, middle_);
      device.run_over(fp16_ ? Kernel::fp16_rows : Kernel::fused_rows, count * plane_threads,
                      resident_.settings, middle_, pairs_->loads, shape_.log2_rows,
                      shape_.log2_columns, round.f1_count, first, count, halves_, resident_.tally);
    }
  }

  // In planes.
  u32 launch_limit(double trials) const override {
    return coarse_limit(trials * (1U << shape_.log2_slices),
                        middle_.bytes / (shape_.points() * (halves_ != 0 ? 4 : 8)));
  }

  // Each entry is rounded to 2^-30 of the load, and then perhaps to a subnormal half.
  Margin margin(double peak_limit) const override {
    const double per_peak = fp16_ ? 0x1p-7 : halves_ != 0 ? 0x1p-9 : 0x1p-14;
    const double per_entry = fp16_ ? 0x1p-27 : 0x1p-30;
    return {rounding_margin(resident_.pairing) + peak_limit * per_peak,
            1.5 * per_entry * resident_.pairing.pairs() + (halves_ != 0 ? 0x1p-15 : 0)};
  }

 private:
  Resident& resident_;
  std::shared_ptr<PairBuilder> pairs_;
  Buffer<std::byte> middle_;
  PlaneShape shape_;
  u32 halves_;
  bool fp16_;
};

u64 tile_bytes(bool bytes) { return u64{tensor::kTileRows} * tensor::kColumns * (bytes ? 2 : 4); }

u32 trial_rows(const Workload& workload) { return workload.cells() / 2 / tensor::kColumns; }

u64 tiles_for(u64 rows) { return (rows + tensor::kTileRows - 1) / tensor::kTileRows; }

class TensorScreen : public Screen {
 public:
  TensorScreen(Resident& resident, std::shared_ptr<PairBuilder> pairs, Buffer<std::byte> middle,
               bool bytes)
      : resident_(resident),
        pairs_(std::move(pairs)),
        middle_(std::move(middle)),
        hits_(resident.allocate<std::byte>(u64{tensor::kBlockHitBytes} *
                                           resident.device.traits().multiprocessors)),
        bytes_(bytes) {}

  void build_pairs(u32 templates) override {
    pairs_->sort(templates, tensor::kColumns, tensor::kMostColumnEntries);
  }

  void transform(const Round& round) override {
    Device& device = resident_.device;
    const u32 template_rows = round.f1_count * trial_rows(resident_.workload);
    const u32 tiles = round.templates * tiles_for(template_rows);
    for (u32 first = 0; first < tiles; first += round.launch_limit) {
      const u32 count = std::min(round.launch_limit, tiles - first);
      device.run(bytes_ ? Kernel::byte_columns : Kernel::half_columns,
                 count * (tensor::kColumns / tensor::kBlockColumns), resident_.settings,
                 pairs_->starts, pairs_->entries, pairs_->loads, template_rows, first, middle_);
      device.run(bytes_ ? Kernel::byte_rows : Kernel::half_rows, device.traits().multiprocessors,
                 resident_.settings, middle_, pairs_->loads, template_rows, first, count, hits_,
                 resident_.tally);
    }
  }

  // In tiles.
  u32 launch_limit(double trials) const override {
    return coarse_limit(trials * trial_rows(resident_.workload) / tensor::kTileRows,
                        middle_.bytes / tile_bytes(bytes_));
  }

  // A column's sum is rounded to a half once for every eight entries.
  Margin margin(double peak_limit) const override {
    const double roundings = 2.0 * resident_.pairing.pairs() / tensor::kColumns / 8;
    return {
        rounding_margin(resident_.pairing) + peak_limit * 0x1p-9 * std::sqrt(1 + roundings / 32),
        bytes_ ? tensor::kByteMarginPerLoad : 0x1p-5};
  }

 private:
  Resident& resident_;
  std::shared_ptr<PairBuilder> pairs_;
  Buffer<std::byte> middle_;
  Buffer<std::byte> hits_;
  bool bytes_;
};

}  // namespace

u32 coarse_limit(double wanted, u32 most) {
  return wanted >= most ? most : std::bit_floor(static_cast<u32>(std::max(wanted, 1.0)));
}

ScreenSet make_fused_screens(Resident& resident, Room room, Variant variant) {
  const Workload& workload = resident.workload;
  const PlaneShape shape(workload, resident.device.traits());
  const bool on_tensor_cores = variant == Variant::tensor_half || variant == Variant::tensor_byte;
  const bool bytes = variant == Variant::tensor_byte;
  const auto pairs = std::make_shared<PairBuilder>(
      resident, room.for_pairs, on_tensor_cores ? tensor::kColumns : 1U << shape.log2_columns);

  const u64 least = std::max(8 * shape.points(), on_tensor_cores ? tile_bytes(bytes) : 0);
  u64 useful = 0;  // by the largest round
  for (const Band& band : workload.bands) {
    const u64 templates = std::min<u64>(band.templates.size(), pairs->most_templates());
    const u64 tiles = tiles_for(u64{band.f1_count} * trial_rows(workload));
    useful = std::max({useful, templates * band.f1_count * workload.cells() * 4,
                       on_tensor_cores ? templates * tiles * tile_bytes(bytes) : 0});
  }
  const Buffer<std::byte> middle =
      resident.allocate<std::byte>(std::max(least, std::min(room.for_transforms, useful)));

  ScreenSet screens{std::make_shared<PortableScreen>(resident, pairs, middle, Variant::fp32),
                    nullptr, pairs->most_templates(), middle};
  if (on_tensor_cores) {
    screens.fastest = std::make_shared<TensorScreen>(resident, pairs, middle, bytes);
  } else if (variant != Variant::fp32) {
    screens.fastest = std::make_shared<PortableScreen>(resident, pairs, middle, variant);
  } else {
    screens.fastest = screens.single;
  }
  return screens;
}

}  // namespace spinseek::gpu
