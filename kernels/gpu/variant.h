// The forms of the fused transform. All give the same results, at speeds that depend on the card.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/backend/pairing.h"
#include "kernels/backend/workload.h"
#include "kernels/gpu/device.h"

namespace spinseek::gpu {

enum class Variant {
  fp32,          // on any GPU
  half_storage,  // the same, with halves between the passes
  fp16,          // the same, all in halves
  tensor_half,   // on tensor cores, with halves between the passes
  tensor_byte,   // on tensor cores, with bytes between the passes
};

std::string_view variant_name(Variant variant);

// Throws InputError for an unknown name.
Variant parse_variant(std::string_view name);

bool can_run(Variant variant, const Traits& traits, const Workload& workload,
             const Pairing& pairing);

// Those that may be the fastest here, the likeliest first.
std::vector<Variant> promising_variants(const Traits& traits, const Workload& workload,
                                        const Pairing& pairing);

}  // namespace spinseek::gpu
