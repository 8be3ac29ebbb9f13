#include "kernels/gpu/variant.h"

#include <array>
#include <cmath>

#include "base/error.h"
#include "kernels/gpu/tensor_layout.h"

namespace spinseek::gpu {
namespace {

constexpr std::array<std::string_view, 5> kNames{"fp32", "half-storage", "fp16", "tensor-half",
                                                 "tensor-byte"};

// Bytes halve the memory traffic, but their wide margin sends thousands more cells to rescoring.
bool bytes_pay(const Workload& workload, const Pairing& pairing) {
  constexpr double kWidestMargin = 0.42;
  constexpr double kLeastCellsPerPair = 5e4;
  // A column's sum of amplitudes has this mean and a deviation of sqrt(2 / columns). Among few
  // pairs, the heaviest one alone sets the load.
  const double heaviest = pairing.sigma_per_weight() * pair_weight(SS_MAX_WEIGHT, SS_MAX_WEIGHT);
  const double load = 1.27 * pairing.largest_sigma() / tensor::kColumns + 4.5 * 0.011 + heaviest;
  const bool narrow = load * tensor::kByteMarginPerLoad < kWidestMargin;
  const double cells = static_cast<double>(workload.trials()) * workload.cells();
  // The margin also lets more cells into a cascade: about e^3.7 times as many for each sigma.
  constexpr double kVisitsWorthACell = 0.3;
  constexpr double kOrbitFactor = 2.8;
  const Cascade* cascade = workload.cascade.get();
  const double more_visits = cascade == nullptr
                                 ? 0
                                 : cascade->visits_per_cell * (cascade->orbits ? kOrbitFactor : 1) *
                                       std::expm1(3.7 * load * tensor::kByteMarginPerLoad);
  return narrow && cells > kLeastCellsPerPair * pairing.pairs() && more_visits < kVisitsWorthACell;
}

}  // namespace

std::string_view variant_name(Variant variant) {
  return kNames.at(static_cast<std::size_t>(variant));
}

Variant parse_variant(std::string_view name) {
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (kNames[i] == name) return static_cast<Variant>(i);
  }
  throw InputError("'{}' is not a variant of the fused transform", name);
}

bool can_run(Variant variant, const Traits& traits, const Workload& workload,
             const Pairing& pairing) {
  if (variant == Variant::fp32 || variant == Variant::half_storage) return true;
  if (variant == Variant::fp16) return traits.half_arithmetic;
  return traits.tensor_cores && workload.log2_cells > tensor::kLog2Columns &&
         2 * u64{pairing.pairs()} / tensor::kColumns <= tensor::kMostColumnEntries / 2;
}

std::vector<Variant> promising_variants(const Traits& traits, const Workload& workload,
                                        const Pairing& pairing) {
  std::vector<Variant> variants;
  if (can_run(Variant::tensor_half, traits, workload, pairing)) {
    variants.push_back(bytes_pay(workload, pairing) ? Variant::tensor_byte : Variant::tensor_half);
  }
  variants.push_back(Variant::half_storage);
  // Some cards that have it are slow at it.
  if (traits.half_arithmetic) variants.push_back(Variant::fp16);
  return variants;
}

}  // namespace spinseek::gpu
