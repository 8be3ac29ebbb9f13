#include "kernels/gpu/memory.h"

#include <algorithm>
#include "base/error.h"
#include "kernels/backend/backend.h"
#include "kernels/gpu/records.h"

namespace spinseek::gpu {

Memory Allowance::allocate_bytes(u64 bytes) {
  if (bytes > device.traits().largest_buffer) {
    throw DeviceTooSmall("it allows no buffer of {} MiB", bytes >> 20);
  }
  std::shared_ptr<void> receipt = charge(bytes);
  Memory memory = device.allocate(bytes);
  memory.owner = std::make_shared<std::array<std::shared_ptr<void>, 2>>(
      std::array{std::move(receipt), std::move(memory.owner)});
  return memory;
}

std::shared_ptr<void> Allowance::charge(u64 bytes) {
  if (*used_ + bytes > limit_) {
    throw DeviceTooSmall("its buffers are limited to {} MiB", limit_ >> 20);
  }
  *used_ += bytes;
  return {nullptr, [used = used_, bytes](void*) { *used -= bytes; }};
}

Resident::Resident(const Allowance& allowance, const Workload& loaded, const Pairing& paired,
                   EntryRoom room_for_entries)
    : Allowance(allowance), workload(loaded), pairing(paired), entry_room(room_for_entries) {
  photons = upload<Photon>(workload.photons);
  make_room(templates, std::min(most_templates(), kMaxJobTemplates));
  settings = allocate<ScreenSettings>(1);
  const u64 counted = sizeof(Tally) + entry_room.count_words() * sizeof(u32);
  tally = {allocate_bytes(counted + entry_room.cells * sizeof(CellAddress))};
  device.clear_bytes(tally, counted);

  if (pairing.listed()) {
    pair_indices = upload(pairing.indices());
    pair_terms = upload(pairing.terms());
    return;
  }
  pair_terms = allocate<PairTerms>(1);
  const u32 pairs = pairing.pairs();
  pair_indices = allocate<PairIndex>(pairs);
  const Buffer<u32> first_pair = upload(pairing.first_pair());
  for (u32 first = 0; first < pairs; first += launch_pairs()) {
    const u32 end = std::min(first + launch_pairs(), pairs);
    device.run_over(Kernel::index_pairs, end - first, first_pair, photon_count(), first, end,
                    pair_indices);
  }
  device.drain();
}

u32 Resident::most_templates() const {
  u32 most = 1;
  for (const Band& band : workload.bands) most = std::max(most, band.templates.size());
  return most;
}

}  // namespace spinseek::gpu
