// The forms of the fused transform. All give the same results, at speeds that depend on the card.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/backend/pairing.h"
#include "kernels/backend/workload.h"
#include "kernels/gpu/device.h"

namespace spinseek::gpu {

// In the order of kVariantNames.
enum class Variant {
  fp32,          // on any GPU
  half_storage,  // the same, with halves between the passes
  fp16,          // two slices at a time, all in halves
  tensor_half,   // on tensor cores, with halves between the passes
  tensor_byte,   // on tensor cores, with bytes between the passes
  direct,        // for few cells: in fp32, from unsorted pairs
};

inline constexpr u64 kAnyLaunch = std::numeric_limits<u64>::max();

// How to screen a workload.
struct Tactic {
  Variant variant = Variant::half_storage;
  u64 launch_cells = kAnyLaunch;  // at most

  bool operator==(const Tactic&) const = default;
};

std::string_view variant_name(Variant variant);

// Throws InputError for an unknown name.
Variant parse_variant(std::string_view name);

// Why the variant cannot run; empty if it can.
std::string obstacle(Variant variant, const Traits& traits, const Workload& workload,
                     const Pairing& pairing);

// The factor by which the variant's margin makes it dearer than its transform alone, by letting
// more cells into the cascade.
double handicap(Variant variant, const Workload& workload, const Pairing& pairing);

// Lists the variants that may be the fastest here, the likeliest first.
std::vector<Variant> promising_variants(const Traits& traits, const Workload& workload,
                                        const Pairing& pairing);

}  // namespace spinseek::gpu
