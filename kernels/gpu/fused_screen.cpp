// The host's side of the fused transforms that sort their pairs into columns.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels/gpu/array_shape.h"
#include "kernels/gpu/pair_builder.h"
#include "kernels/gpu/records.h"
#include "kernels/gpu/screen.h"
#include "kernels/gpu/tensor_layout.h"

namespace spinseek::gpu {
namespace {

// What the variants that sort their pairs have in common.
struct Workshop {
  Resident& resident;
  std::shared_ptr<PairBuilder> pairs;
  Buffer<std::byte> middle;
};

// Launches the two passes of fused.cl or of twins.cl.
class TwoPassScreen : public Screen, protected Workshop {
 public:
  struct Form {
    ArrayShape shape;
    Kernel columns;
    Kernel rows;
    u32 most_column_entries;
    u64 point_bytes;  // between the passes
  };

  TwoPassScreen(Workshop workshop, const Form& form) : Workshop(std::move(workshop)), form_(form) {}

  void build_pairs(u32 templates) override {
    pairs->sort(templates, form_.shape.columns(), form_.most_column_entries);
  }

  // The limit counts intermediate arrays.
  u32 launch_limit(double trials) const override {
    return coarse_limit(trials * (1U << form_.shape.log2_arrays),
                        middle.bytes / (form_.shape.points() * form_.point_bytes));
  }

 protected:
  // Both kernels take the `options` just before their output.
  template <class... Options>
  void run_passes(const SubBatch& sub_batch, Options... options) {
    Device& device = resident.device;
    const ArrayShape& shape = form_.shape;
    const u32 arrays = sub_batch.templates * sub_batch.f1_count << shape.log2_arrays;
    const u64 array_threads = shape.points() / SS_THREAD_POINTS;
    for (u32 first = 0; first < arrays; first += sub_batch.launch_limit) {
      const u32 count = std::min(sub_batch.launch_limit, arrays - first);
      device.run(form_.columns, count * device.groups_for(form_.columns, array_threads),
                 resident.settings, pairs->starts, pairs->entries, pairs->l1_norms, shape.log2_rows,
                 shape.log2_columns, sub_batch.f1_count, first, options..., middle);
      device.run_over(form_.rows, count * array_threads, resident.settings, middle, pairs->l1_norms,
                      shape.log2_rows, shape.log2_columns, sub_batch.f1_count, first, count,
                      options..., resident.tally);
    }
  }

 private:
  Form form_;
};

class SliceScreen final : public TwoPassScreen {
 public:
  SliceScreen(Workshop workshop, ArrayShape shape, bool halves)
      : TwoPassScreen(std::move(workshop), {shape, Kernel::fused_columns, Kernel::fused_rows,
                                            std::numeric_limits<u32>::max(), halves ? 4U : 8U}),
        halves_(halves) {}

  void transform(const SubBatch& sub_batch) override { run_passes(sub_batch, halves_ ? 1U : 0U); }

  // Each entry is rounded to 2^-30 of the L1 norm, and each sum perhaps to a subnormal half.
  Margin margin(double peak_limit) const override {
    return {rounding_margin(resident.pairing) + peak_limit * (halves_ ? 0x1p-9 : 0x1p-14),
            1.5 * 0x1p-30 * resident.pairing.pairs() + (halves_ ? 0x1p-15 : 0)};
  }

 private:
  bool halves_;
};

class TwinScreen final : public TwoPassScreen {
 public:
  TwinScreen(Workshop workshop, ArrayShape shape)
      : TwoPassScreen(std::move(workshop),
                      {shape, Kernel::twin_columns, Kernel::twin_rows, SS_MOST_TWIN_ENTRIES, 8}) {}

  void transform(const SubBatch& sub_batch) override { run_passes(sub_batch); }

  // Each entry is dithered and rounded to a unit of the 16-bit sums.
  Margin margin(double peak_limit) const override {
    return {rounding_margin(resident.pairing) + peak_limit * 0x1p-8,
            SS_DITHER_MARGIN * std::sqrt(2.0 * resident.pairing.pairs()) / SS_TWIN_NORM + 0x1p-13};
  }
};

u64 tile_bytes(bool bytes) { return u64{tensor::kTileRows} * tensor::kColumns * (bytes ? 2 : 4); }

u32 trial_rows(const Workload& workload) { return workload.cells() / 2 / tensor::kColumns; }

u32 rows_for(const Workload& workload, u32 f1_count) {
  constexpr u32 kStep = tensor::kMirrorRows;
  return (f1_count * trial_rows(workload) + kStep - 1) / kStep * kStep;
}

u64 tiles_for(u64 rows) { return (rows + tensor::kTileRows - 1) / tensor::kTileRows; }

class TensorScreen final : public Screen, Workshop {
 public:
  TensorScreen(Workshop workshop, bool bytes)
      : Workshop(std::move(workshop)),
        hits_(resident.allocate<std::byte>(u64{tensor::kBlockHitBytes} *
                                           resident.device.traits().multiprocessors)),
        bytes_(bytes) {}

  void build_pairs(u32 templates) override {
    pairs->sort_lists(templates,
                      bytes_ ? tensor::kByteDeviations : std::numeric_limits<float>::infinity());
  }

  void transform(const SubBatch& sub_batch) override {
    Device& device = resident.device;
    const u32 template_rows = rows_for(resident.workload, sub_batch.f1_count);
    const auto each = static_cast<u32>(tiles_for(template_rows));
    const u32 tiles = sub_batch.templates * each;
    for (u32 first = 0; first < tiles; first += sub_batch.launch_limit) {
      const tensor::Launch launch{sub_batch.f1_count,
                                  template_rows,
                                  each,
                                  ((1U << 31) + each - 1) / each,
                                  first,
                                  std::min(sub_batch.launch_limit, tiles - first)};
      device.run(bytes_ ? Kernel::byte_columns : Kernel::half_columns,
                 launch.tiles * tensor::kTileBlocks, resident.settings, pairs->starts,
                 pairs->entries, pairs->l1_norms, launch, middle, resident.tally);
      device.run(bytes_ ? Kernel::byte_rows : Kernel::half_rows, device.traits().multiprocessors,
                 resident.settings, middle, pairs->l1_norms, launch, hits_, resident.tally);
    }
  }

  // The limit counts tiles.
  u32 launch_limit(double trials) const override {
    return coarse_limit(trials * trial_rows(resident.workload) / tensor::kTileRows,
                        middle.bytes / tile_bytes(bytes_));
  }

  // A column's sum takes a product for every 16 entries. The errors are independent, so a card that
  // rounds each product twice has twice the variance, there and in the transforms.
  Margin margin(double peak_limit) const override {
    const double products = 2.0 * resident.pairing.pairs() / tensor::kColumns / 16;
    const double variance = resident.device.traits().tensor_roundings * (1 + products / 32);
    return {rounding_margin(resident.pairing) + peak_limit * 0x1p-9 * std::sqrt(variance),
            bytes_ ? tensor::kByteMarginPerNorm : 0x1p-5};
  }

 private:
  Buffer<std::byte> hits_;
  bool bytes_;
};

}  // namespace

u32 coarse_limit(double wanted, u32 most) {
  return wanted >= most ? most : std::bit_floor(static_cast<u32>(std::max(wanted, 1.0)));
}

ScreenSet make_fused_screens(Resident& resident, Room room, Variant variant) {
  if (variant == Variant::direct) return make_direct_screens(resident, room);
  const Workload& workload = resident.workload;
  const ArrayShape shape = ArrayShape::of_slices(workload, resident.device.traits());
  const bool on_tensor_cores = variant == Variant::tensor_half || variant == Variant::tensor_byte;
  const bool bytes = variant == Variant::tensor_byte;
  const auto pairs = std::make_shared<PairBuilder>(
      resident, room.for_pairs, on_tensor_cores ? tensor::kColumns : shape.columns());

  const u64 least = std::max(8 * shape.points(), on_tensor_cores ? tile_bytes(bytes) : 0);
  u64 useful = 0;  // the bytes that the largest sub-batch can use
  for (const Band& band : workload.bands) {
    const u64 templates = std::min<u64>(band.templates.size(), pairs->most_templates());
    const u64 tiles = tiles_for(u64{band.f1_count} * trial_rows(workload));
    useful = std::max({useful, templates * band.f1_count * workload.cells() * 4,
                       on_tensor_cores ? templates * tiles * tile_bytes(bytes) : 0});
  }
  const Buffer<std::byte> middle =
      resident.allocate<std::byte>(std::max(least, std::min(room.for_transforms, useful)));

  const Workshop workshop{resident, pairs, middle};
  ScreenSet screens{std::make_shared<SliceScreen>(workshop, shape, false), nullptr,
                    pairs->most_templates(), middle};
  if (on_tensor_cores) {
    screens.fastest = std::make_shared<TensorScreen>(workshop, bytes);
  } else if (variant == Variant::fp32) {
    screens.fastest = screens.single;
  } else if (variant == Variant::half_storage) {
    screens.fastest = std::make_shared<SliceScreen>(workshop, shape, true);
  } else {
    screens.fastest = std::make_shared<TwinScreen>(
        workshop, ArrayShape::of_twins(workload, resident.device.traits()));
  }
  return screens;
}

}  // namespace spinseek::gpu
