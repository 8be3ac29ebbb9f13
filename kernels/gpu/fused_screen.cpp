// The host's side of the fused transforms that sort their pairs into columns.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "kernels/gpu/pair_builder.h"
#include "kernels/gpu/plane_shape.h"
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

// The kernels of fused.cl and of twins.cl, which take the same arguments.
class PlaneScreen : public Screen, protected Workshop {
 public:
  struct Form {
    PlaneShape shape;
    Kernel columns;
    Kernel rows;
    u32 most_column_entries;
    bool compact;  // the smaller of the kernels' two kinds of storage
    u64 plane_bytes;
  };

  PlaneScreen(Workshop workshop, const Form& form) : Workshop(std::move(workshop)), form_(form) {}

  void build_pairs(u32 templates) override {
    pairs->sort(templates, form_.shape.columns(), form_.most_column_entries);
  }

  void transform(const Round& round) override {
    Device& device = resident.device;
    const PlaneShape& shape = form_.shape;
    const u32 planes = round.templates * round.f1_count << shape.log2_planes;
    const u64 plane_threads = shape.points() / SS_THREAD_POINTS;
    const u32 compact = form_.compact ? 1 : 0;
    for (u32 first = 0; first < planes; first += round.launch_limit) {
      const u32 count = std::min(round.launch_limit, planes - first);
      device.run(form_.columns, count * device.groups_for(form_.columns, plane_threads),
                 resident.settings, pairs->starts, pairs->entries, pairs->loads, shape.log2_rows,
                 shape.log2_columns, round.f1_count, first, compact, middle);
      device.run_over(form_.rows, count * plane_threads, resident.settings, middle, pairs->loads,
                      shape.log2_rows, shape.log2_columns, round.f1_count, first, count, compact,
                      resident.tally);
    }
  }

  // In planes.
  u32 launch_limit(double trials) const override {
    return coarse_limit(trials * (1U << form_.shape.log2_planes), middle.bytes / form_.plane_bytes);
  }

 private:
  Form form_;
};

class SliceScreen final : public PlaneScreen {
 public:
  SliceScreen(Workshop workshop, PlaneShape shape, bool halves)
      : PlaneScreen(std::move(workshop),
                    {shape, Kernel::fused_columns, Kernel::fused_rows,
                     std::numeric_limits<u32>::max(), halves, shape.points() * (halves ? 4 : 8)}),
        halves_(halves) {}

  // Each entry is rounded to 2^-30 of the load, and each sum perhaps to a subnormal half.
  Margin margin(double peak_limit) const override {
    return {rounding_margin(resident.pairing) + peak_limit * (halves_ ? 0x1p-9 : 0x1p-14),
            1.5 * 0x1p-30 * resident.pairing.pairs() + (halves_ ? 0x1p-15 : 0)};
  }

 private:
  bool halves_;
};

class TwinScreen final : public PlaneScreen {
 public:
  TwinScreen(Workshop workshop, PlaneShape shape, bool bytes)
      : PlaneScreen(std::move(workshop),
                    {shape, Kernel::twin_columns, Kernel::twin_rows, SS_MOST_TWIN_ENTRIES, bytes,
                     bytes ? SS_TWIN_PLANE_WORDS(shape.points()) * 4 : shape.points() * 8}) {}

  // Each entry is dithered and rounded. Pass 2 itself adds the margin of bytes.
  Margin margin(double peak_limit) const override {
    return {rounding_margin(resident.pairing) + peak_limit * 0x1p-8,
            SS_DITHER_MARGIN * std::sqrt(2.0 * resident.pairing.pairs()) / SS_TWIN_LOAD + 0x1p-13};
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

  void transform(const Round& round) override {
    Device& device = resident.device;
    const u32 template_rows = rows_for(resident.workload, round.f1_count);
    const auto each = static_cast<u32>(tiles_for(template_rows));
    const u32 tiles = round.templates * each;
    for (u32 first = 0; first < tiles; first += round.launch_limit) {
      const tensor::Launch launch{round.f1_count, template_rows,
                                  each,           ((1U << 31) + each - 1) / each,
                                  first,          std::min(round.launch_limit, tiles - first)};
      device.run(bytes_ ? Kernel::byte_columns : Kernel::half_columns,
                 launch.tiles * tensor::kTileBlocks, resident.settings, pairs->starts,
                 pairs->entries, pairs->loads, launch, middle, resident.tally);
      device.run(bytes_ ? Kernel::byte_rows : Kernel::half_rows, device.traits().multiprocessors,
                 resident.settings, middle, pairs->loads, launch, hits_, resident.tally);
    }
  }

  // In tiles.
  u32 launch_limit(double trials) const override {
    return coarse_limit(trials * trial_rows(resident.workload) / tensor::kTileRows,
                        middle.bytes / tile_bytes(bytes_));
  }

  // A column's sum is rounded to a half once for every 16 entries.
  Margin margin(double peak_limit) const override {
    const double roundings = 2.0 * resident.pairing.pairs() / tensor::kColumns / 16;
    return {rounding_margin(resident.pairing) + peak_limit * 0x1p-9 * std::sqrt(1 + roundings / 32),
            bytes_ ? tensor::kByteMarginPerLoad : 0x1p-5};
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
  const PlaneShape shape = PlaneShape::of_slices(workload, resident.device.traits());
  const bool on_tensor_cores = variant == Variant::tensor_half || variant == Variant::tensor_byte;
  const bool bytes = variant == Variant::tensor_byte;
  const auto pairs = std::make_shared<PairBuilder>(
      resident, room.for_pairs, on_tensor_cores ? tensor::kColumns : shape.columns());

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
        workshop, PlaneShape::of_twins(workload, resident.device.traits()),
        variant == Variant::fp16_byte);
  }
  return screens;
}

}  // namespace spinseek::gpu
