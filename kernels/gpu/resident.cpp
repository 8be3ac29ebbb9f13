#include "kernels/gpu/resident.h"

#include <algorithm>

#include "base/error.h"
#include "kernels/gpu/records.h"

namespace spinseek::gpu {

Resident::Resident(Device& on, const Workload& loaded, const Pairing& paired, u64 memory_limit)
    : device(on), workload(loaded), pairing(paired), limit_(memory_limit) {
  std::vector<Template> all;
  for (const Band& band : workload.bands) {
    band_templates.push_back(static_cast<u32>(all.size()));
    for (u32 i = 0; i < band.templates.size(); ++i) all.push_back(band.templates[i]);
  }
  templates = upload<Template>(all);
  photons = upload<Photon>(workload.photons);
  settings = allocate(sizeof(ScreenSettings));
  tally = allocate(sizeof(Tally));
  device.clear(tally, tally.bytes);

  const u32 pairs = pairing.pairs();
  pair_indices = allocate(u64{pairs} * sizeof(PairIndex));
  const Buffer first_pair = upload(pairing.first_pair());
  for (u32 first = 0; first < pairs; first += kLaunchPairs) {
    const u32 end = std::min(first + kLaunchPairs, pairs);
    device.run(Kernel::index_pairs, device.groups_for(end - first), first_pair, photon_count(),
               first, end, pair_indices);
  }
  device.drain();
}

Buffer Resident::allocate(u64 bytes) {
  if (bytes > device.traits().largest_buffer) {
    throw DeviceUnavailable("it allows no buffer of {} MiB", bytes >> 20);
  }
  count_memory(bytes);
  return device.allocate(bytes);
}

void Resident::count_memory(u64 bytes) {
  used_ += bytes;
  if (used_ > limit_) {
    throw DeviceUnavailable("its buffers are limited to {} MiB", limit_ >> 20);
  }
}

}  // namespace spinseek::gpu
