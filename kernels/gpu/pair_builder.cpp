#include "kernels/gpu/pair_builder.h"

#include <algorithm>

#include "kernels/gpu/records.h"
#include "kernels/gpu/tensor_layout.h"

namespace spinseek::gpu {

PairBuilder::PairBuilder(Resident& resident, u64 room, u32 most_columns) : resident_(resident) {
  const u64 pairs = resident.pairing.pairs();
  const u64 photons = resident.photon_count();
  const u64 entries_each = (most_columns > 0 ? 2 : 1) * pairs;
  const u64 columns = most_columns + 1;
  const u64 bytes_each = photons * sizeof(PhotonPhases) + entries_each * sizeof(Entry) +
                         (pairs + 2 * columns) * sizeof(u32);

  const u64 templates = std::clamp<u64>(room / bytes_each, 1, resident.most_templates());
  most_templates_ = static_cast<u32>(templates);

  phases_ = resident.allocate<PhotonPhases>(templates * photons);
  entries = resident.allocate<Entry>(templates * entries_each);
  counts_ = resident.allocate<u32>(templates * columns);
  if (most_columns == 0) return;
  ranks_ = resident.allocate<u32>(templates * pairs);
  starts = resident.allocate<u32>(templates * columns);
  l1_norms = resident.allocate<i32>(templates);
}

void PairBuilder::phase_photons(u32 templates, u32 columns) {
  Device& device = resident_.device;
  device.run_over(Kernel::phase_photons,
                  u64{templates} * std::max(resident_.photon_count(), columns), resident_.settings,
                  resident_.photons, resident_.templates, templates, phases_, counts_,
                  templates * columns);
}

template <class... Arguments>
void PairBuilder::over_pairs(Kernel kernel, u32 templates, const Arguments&... rest) {
  Device& device = resident_.device;
  const u32 pairs = resident_.pairing.pairs();
  const u32 part = std::max(resident_.launch_pairs() / templates, 1U);
  for (u32 first = 0; first < pairs; first += part) {
    const u32 end = std::min(first + part, pairs);
    device.run(kernel, templates * device.groups_for(kernel, end - first), resident_.settings,
               resident_.pair_indices, resident_.pair_terms, phases_, first, end, rest...);
  }
}

void PairBuilder::list(u32 templates) {
  phase_photons(templates, 0);
  over_pairs(Kernel::list_pairs, templates, entries);
}

void PairBuilder::sort(u32 templates, u32 columns, u32 most_column_entries) {
  Device& device = resident_.device;
  phase_photons(templates, columns);
  over_pairs(Kernel::count_columns, templates, columns, counts_, ranks_);
  device.run(Kernel::place_columns, templates, resident_.settings, counts_, columns, starts,
             l1_norms);
  over_pairs(Kernel::sort_entries, templates, columns, starts, ranks_, entries);
  device.run_over(Kernel::weigh_columns, u64{templates} * columns * SS_COLUMN_TEAM, starts, entries,
                  columns, most_column_entries, l1_norms);
}

void PairBuilder::sort_lists(u32 templates, float deviations) {
  Device& device = resident_.device;
  const auto per_level =
      static_cast<float>(1 / (SS_LEVELS_PER_SIGMA * resident_.pairing.largest_sigma()));
  phase_photons(templates, tensor::kListRoom);
  over_pairs(Kernel::count_lists, templates, counts_, ranks_);
  device.run(Kernel::place_lists, templates, resident_.settings, counts_, starts, l1_norms);
  over_pairs(Kernel::fill_lists, templates, starts, ranks_, entries);
  device.run_over(Kernel::weigh_lists, u64{templates} * tensor::kLists * SS_COLUMN_TEAM,
                  resident_.settings, starts, entries, deviations, per_level, l1_norms);
}

}  // namespace spinseek::gpu
