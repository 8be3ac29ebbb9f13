#include "kernels/gpu/variant.h"

#include <cmath>

#include "base/error.h"
#include "kernels/device_choice.h"
#include "kernels/gpu/plane_shape.h"
#include "kernels/gpu/tensor_layout.h"

namespace spinseek::gpu {
namespace {

// It reads the pairs once for each group's worth of points.
constexpr u32 kMostDirectSpans = 8;
constexpr u32 kLikelyDirectSpans = 2;

// The squares of all amplitudes sum to 2, and a list's sum has half the root of its own as its
// deviation. Among few pairs, the heaviest one alone sets the load.
double tensor_byte_margin(const Pairing& pairing) {
  const double heaviest = pairing.sigma_per_weight() * pair_weight(SS_MAX_WEIGHT, SS_MAX_WEIGHT);
  const double root = std::sqrt(2.0 / tensor::kLists);
  const double bound = pairing.largest_sigma() / tensor::kLists + 4.5 * root + heaviest;
  const double load = std::clamp(tensor::kByteDeviations / 2 * (root + heaviest),
                                 tensor::kLeastLoadShare * bound, bound);
  return load * tensor::kByteMarginPerLoad;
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
    case Variant::fp16_byte: {
      if (!traits.half_arithmetic) return "it needs OpenCL with half arithmetic";
      const PlaneShape shape = PlaneShape::of_twins(workload, traits);
      if (variant == Variant::fp16_byte && shape.rows() < SS_THREAD_POINTS) {
        return fmt::format("it needs at least {} cells",
                           4 * SS_THREAD_POINTS * group_points(traits));
      }
      return crowding(pairing, shape.columns(), SS_MOST_TWIN_ENTRIES);
    }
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

// A margin of m lets about exp(entry m) times the cells in. Their cost, beside that of the
// transform, is an H100's; a card with less memory bandwidth has fewer multiprocessors too.
double handicap(Variant variant, const Workload& workload, const Pairing& pairing) {
  constexpr double kOrbitFactor = 2.8;
  const Cascade* cascade = workload.cascade.get();
  if (cascade == nullptr) return 1;
  const auto cost = [&](double margin, double transforms_per_visit) {
    return 1 + transforms_per_visit * cascade->photons_per_cell *
                   (cascade->orbits ? kOrbitFactor : 1) *
                   std::expm1(margin * cascade->entry / SS_LEVELS_PER_SIGMA);
  };
  if (variant == Variant::tensor_byte) return cost(tensor_byte_margin(pairing), 1.7);
  return variant == Variant::fp16_byte ? cost(0.07, 0.75) : 1;
}

std::vector<Variant> promising_variants(const Traits& traits, const Workload& workload,
                                        const Pairing& pairing) {
  using enum Variant;
  if (workload.cells() <= 2 * kLikelyDirectSpans * group_points(traits)) return {direct};

  // Bytes make an H100 this much faster, and no card more than twice as fast.
  constexpr double kLikelyGain = 1.6;
  std::vector<Variant> variants{tensor_half, tensor_byte, fp16, fp16_byte, half_storage, direct};
  if (handicap(tensor_byte, workload, pairing) < kLikelyGain) std::swap(variants[0], variants[1]);
  std::erase_if(variants, [&](Variant variant) {
    return !obstacle(variant, traits, workload, pairing).empty() ||
           handicap(variant, workload, pairing) > 2 ||
           (variant == tensor_byte && !bytes_repay_rescoring(workload, pairing));
  });
  return variants;
}

}  // namespace spinseek::gpu
