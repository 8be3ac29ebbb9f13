// A workload as it lies on a GPU.
#pragma once

#include "kernels/backend/pairing.h"
#include "kernels/backend/workload.h"
#include "kernels/gpu/allowance.h"

namespace spinseek::gpu {

// Kernels that take a thread a pair get no more at a launch: 0.35 ms on an H100.
inline constexpr u32 kLaunchPairs = 1U << 22;

class Resident : public Allowance {
 public:
  Resident(const Allowance& allowance, const Workload& loaded, const Pairing& paired,
           u32 room_for_entries);

  u32 photon_count() const { return static_cast<u32>(workload.photons.size()); }
  u32 most_templates() const;  // of any band

  const Workload& workload;
  const Pairing& pairing;
  const u32 entry_room;  // after the tally

  Buffer<Photon> photons;
  Buffer<PairIndex> pair_indices;
  Buffer<PairTerms> pair_terms;  // only of listed pairs
  // These are the templates of the present screen job.
  Buffer<Template> templates;
  Buffer<ScreenSettings> settings;
  Buffer<Tally> tally;
};

}  // namespace spinseek::gpu
