#include "kernels/gpu/resident.h"

#include <algorithm>

#include "base/error.h"
#include "kernels/gpu/records.h"

namespace spinseek::gpu {

Resident::Resident(Device& on, const Workload& loaded, const Pairing& paired, u32 room_for_entrants,
                   u64 memory_limit)
    : device(on),
      workload(loaded),
      pairing(paired),
      entrant_room(room_for_entrants),
      limit_(memory_limit) {
  photons = upload<Photon>(workload.photons);
  make_room(templates, 1);
  settings = allocate<ScreenSettings>(1);
  tally = {allocate_bytes(sizeof(Tally) + entrant_room * sizeof(CellAddress))};
  device.clear(tally, 1);

  if (pairing.listed()) {
    pair_indices = upload(pairing.indices());
    pair_terms = upload(pairing.terms());
    return;
  }
  pair_terms = allocate<PairTerms>(1);
  const u32 pairs = pairing.pairs();
  pair_indices = allocate<PairIndex>(pairs);
  const Buffer<u32> first_pair = upload(pairing.first_pair());
  for (u32 first = 0; first < pairs; first += kLaunchPairs) {
    const u32 end = std::min(first + kLaunchPairs, pairs);
    device.run_over(Kernel::index_pairs, end - first, first_pair, photon_count(), first, end,
                    pair_indices);
  }
  device.drain();
}

Memory Resident::allocate_bytes(u64 bytes) {
  if (bytes > device.traits().largest_buffer) {
    throw DeviceUnavailable("it allows no buffer of {} MiB", bytes >> 20);
  }
  std::shared_ptr<void> receipt = charge(bytes);
  Memory memory = device.allocate(bytes);
  memory.owner = std::make_shared<std::array<std::shared_ptr<void>, 2>>(
      std::array{std::move(receipt), std::move(memory.owner)});
  return memory;
}

std::shared_ptr<void> Resident::charge(u64 bytes) {
  if (*used_ + bytes > limit_) {
    throw DeviceUnavailable("its buffers are limited to {} MiB", limit_ >> 20);
  }
  *used_ += bytes;
  return {nullptr, [used = used_, bytes](void*) { *used -= bytes; }};
}

}  // namespace spinseek::gpu
