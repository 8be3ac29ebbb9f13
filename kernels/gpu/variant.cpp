#include "kernels/gpu/variant.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "kernels/device_choice.h"
#include "kernels/gpu/array_shape.h"
#include "kernels/gpu/tensor_layout.h"

namespace spinseek::gpu {
namespace {

// The direct variant reads all pairs once for each span, which is a group's worth of points.
constexpr u32 kMostDirectSpans = 8;
constexpr u32 kLikelyDirectSpans = 2;

// The squares of all amplitudes sum to 2, and the standard deviation of a list's sum is half the
// root of its own squares. Among few pairs, the heaviest one alone sets the norm.
double tensor_byte_margin(const Pairing& pairing) {
  const double heaviest = pairing.sigma_per_weight() * pair_weight(SS_MAX_WEIGHT, SS_MAX_WEIGHT);
  const double root = std::sqrt(2.0 / tensor::kLists);
  const double bound = pairing.largest_sigma() / tensor::kLists + 4.5 * root + heaviest;
  const double l1_norm = std::clamp(tensor::kByteDeviations / 2 * (root + heaviest),
                                    tensor::kLeastNormShare * bound, bound);
  return l1_norm * tensor::kByteMarginPerNorm;
}

// Bytes halve the memory traffic, but their wide margin sends thousands more cells to rescoring,
// which a race does not see.
bool bytes_repay_rescoring(const Workload& workload, const Pairing& pairing) {
  constexpr double kWidestMargin = 0.5;
  constexpr double kLeastCellsPerPair = 5e4;
  const double cells = static_cast<double>(workload.trials()) * workload.cells();
  return tensor_byte_margin(pairing) < kWidestMargin &&
         cells > kLeastCellsPerPair * pairing.pairs();
}

// The mean column may have half of the most entries, and a pair makes two.
std::string crowding(const Pairing& pairing, u32 columns, u32 most_column_entries) {
  const u64 most = u64{columns} * most_column_entries / 4;
  return pairing.pairs() <= most ? "" : fmt::format("it takes at most {} pairs here", most);
}

}  // namespace

std::string_view variant_name(Variant variant) {
  return kVariantNames.at(static_cast<std::size_t>(variant));
}

Variant parse_variant(std::string_view name) {
  for (std::size_t i = 0; i < kVariantNames.size(); ++i) {
    if (kVariantNames[i] == name) return static_cast<Variant>(i);
  }
  throw InputError("'{}' is not a variant of the fused transform", name);
}

std::string obstacle(Variant variant, const Traits& traits, const Workload& workload,
                     const Pairing& pairing) {
  switch (variant) {
    case Variant::fp32:
    case Variant::half_storage:
      break;
    case Variant::fp16:
      if (!traits.half_arithmetic) return "it needs OpenCL with half arithmetic";
      return crowding(pairing, ArrayShape::of_twins(workload, traits).columns(),
                      SS_MOST_TWIN_ENTRIES);
    case Variant::tensor_half:
    case Variant::tensor_byte:
      if (!traits.tensor_cores) return "it needs CUDA";
      if (workload.cells() < 2 * tensor::kColumns) {
        return fmt::format("it needs at least {} cells", 2 * tensor::kColumns);
      }
      return crowding(pairing, tensor::kColumns, tensor::kMostListEntries);
    case Variant::direct:
      if (const u32 most = 2 * kMostDirectSpans * group_points(traits); workload.cells() > most) {
        return fmt::format("it takes at most {} cells", most);
      }
  }
  return "";
}

// A margin of m lets about exp(entry m) times as many cells into the cascade. The factors give
// their cost beside that of the transform, as measured on an H100. They hold for other cards too,
// since one with less memory bandwidth also has fewer multiprocessors.
double handicap(Variant variant, const Workload& workload, const Pairing& pairing) {
  constexpr double kTransformsPerStagePhoton = 0.7;
  constexpr double kOrbitFactor = 2.2;
  const Cascade* cascade = workload.cascade.get();
  if (cascade == nullptr || variant != Variant::tensor_byte) return 1;
  return 1 + kTransformsPerStagePhoton * cascade->photons_per_cell *
                 (cascade->design.axes > SS_PLAIN_AXES ? kOrbitFactor : 1) *
                 std::expm1(tensor_byte_margin(pairing) * cascade->entry / SS_LEVELS_PER_SIGMA);
}

std::vector<Variant> promising_variants(const Traits& traits, const Workload& workload,
                                        const Pairing& pairing) {
  using enum Variant;
  if (workload.cells() <= 2 * kLikelyDirectSpans * group_points(traits)) return {direct};

  // Bytes make an H100 this much faster, and no card more than twice as fast.
  constexpr double kLikelyGain = 1.6;
  std::vector<Variant> variants{tensor_half, tensor_byte, fp16, half_storage, direct};
  if (handicap(tensor_byte, workload, pairing) < kLikelyGain) std::swap(variants[0], variants[1]);
  if (traits.imitated_tensor_cores)
    std::rotate(variants.begin(), variants.begin() + 2, variants.end());
  std::erase_if(variants, [&](Variant variant) {
    return !obstacle(variant, traits, workload, pairing).empty() ||
           handicap(variant, workload, pairing) > 2 ||
           (variant == tensor_byte && !bytes_repay_rescoring(workload, pairing));
  });
  return variants;
}

}  // namespace spinseek::gpu
