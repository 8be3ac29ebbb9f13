// The host's side of kernels/gpu/device/direct.cl.
#include <algorithm>
#include <bit>

#include "kernels/gpu/array_shape.h"
#include "kernels/gpu/screen.h"

namespace spinseek::gpu {
namespace {

// A part has this many pairs for each point, which repays clearing and storing a group's sums.
constexpr u32 kPartPairsPerPoint = 4;
constexpr u32 kMostParts = 256;

// The largest sum of weights in a run of so many pairs, which no sum of a part can exceed.
u64 heaviest_part(const Workload& workload, const Pairing& pairing, u32 part_pairs) {
  u64 heaviest = 1;
  u64 sum = 0;
  u32 count = 0;
  const auto add = [&](u32 weight) {
    if (count++ % part_pairs == 0) sum = 0;
    sum += weight;
    heaviest = std::max(heaviest, sum);
  };
  for (const PairTerms& terms : pairing.terms()) add(terms.weight);
  const std::vector<Photon>& photons = workload.photons;
  for (std::size_t j = 0; !pairing.listed() && j < photons.size(); ++j) {
    for (u32 k = 1; k <= pairing.partners(j); ++k) {
      add(pair_weight(photons[j].weight, photons[j + k].weight));
    }
  }
  return heaviest;
}

DirectCut direct_cut(const Resident& resident) {
  const u32 in_group = group_points(resident.device.traits());
  const u32 span = std::min(resident.workload.cells() / 2, in_group);
  const u32 pairs = resident.pairing.pairs();
  const u32 parts = std::clamp(pairs / (kPartPairsPerPoint * in_group), 1U, kMostParts);
  const u32 part_pairs = std::max((pairs + parts - 1) / parts, 1U);
  const auto heaviest =
      static_cast<double>(heaviest_part(resident.workload, resident.pairing, part_pairs));
  return {static_cast<u32>(std::countr_zero(span)), in_group / span, parts, part_pairs,
          static_cast<float>(heaviest * resident.pairing.sigma_per_weight() * 0x1p-30)};
}

class DirectScreen final : public Screen {
 public:
  DirectScreen(Resident& resident, Room room)
      : resident_(resident),
        cut_(direct_cut(resident)),
        spans_(resident.workload.cells() / 2 >> cut_.log2_span) {
    const u64 photons = resident.photon_count();
    const u64 templates = std::clamp<u64>(
        std::min<u64>(room.for_pairs / sizeof(PhotonPhases), resident.launch_pairs()) / photons, 1,
        std::min(resident.most_templates(), kMaxJobTemplates));
    phases_ = resident.allocate<PhotonPhases>(templates * photons);
    l1_norms_ = resident.upload<float>(std::vector<float>(templates, SS_MIDDLE_NORM));

    const u64 bundle_words = u64{2} * spans_ * group_points(resident.device.traits());
    u64 useful = 1;
    for (const Band& band : resident.workload.bands) {
      useful = std::max(
          useful, std::min<u64>(templates, band.templates.size()) * bundles_for(band.f1_count));
    }
    most_bundles_ =
        std::clamp<u64>(room.for_transforms / (4 * bundle_words * (cut_.parts + 1)), 1, useful);
    sums_ = resident.allocate<i32>(most_bundles_ * bundle_words * cut_.parts);
    middle_ = resident.allocate<float>(most_bundles_ * bundle_words);
  }

  void build_pairs(u32 templates) override {
    resident_.device.run_over(Kernel::phase_photons, u64{templates} * resident_.photon_count(),
                              resident_.settings, resident_.photons, resident_.templates, templates,
                              phases_, sums_, 0U);
  }

  void transform(const SubBatch& sub_batch) override {
    Device& device = resident_.device;
    const u32 each = bundles_for(sub_batch.f1_count);
    const auto first_trial = [&](u32 bundle) {
      return bundle / each * sub_batch.f1_count + bundle % each * cut_.bundle_steps;
    };
    const u32 bundles = sub_batch.templates * each;
    const u32 step =
        std::clamp(sub_batch.launch_limit / std::min(cut_.bundle_steps, sub_batch.f1_count), 1U,
                   most_bundles_);
    const u64 points = resident_.workload.cells() / 2;
    for (u32 first = 0; first < bundles; first += step) {
      const u32 count = std::min(step, bundles - first);
      const u32 trials = first_trial(first + count) - first_trial(first);
      device.run(Kernel::direct_sums, u64{count} * cut_.parts * spans_, resident_.settings,
                 resident_.pair_indices, resident_.pair_terms, phases_, cut_, sub_batch.f1_count,
                 first, sums_);
      device.run_over(Kernel::direct_points, trials * points, resident_.settings, sums_, cut_,
                      sub_batch.f1_count, first, first_trial(first), middle_);
      device.run_over(Kernel::fused_rows, trials * points / SS_THREAD_POINTS, resident_.settings,
                      middle_, l1_norms_, 0U, cut_.log2_span, sub_batch.f1_count,
                      first_trial(first) * spans_, trials * spans_, 0U, resident_.tally);
    }
  }

  // The limit counts trials.
  u32 launch_limit(double trials) const override {
    return coarse_limit(trials, most_bundles_ * cut_.bundle_steps);
  }

  // Each pair's two parts are rounded to a unit.
  Margin margin(double peak_limit) const override {
    return {rounding_margin(resident_.pairing) + peak_limit * 0x1p-14 +
                0.75 * cut_.sigma_per_unit * resident_.pairing.pairs(),
            0};
  }

  u32 most_templates() const { return static_cast<u32>(l1_norms_.size()); }
  const Memory& scratch() const { return sums_; }

 private:
  u32 bundles_for(u32 f1_count) const {
    return (f1_count + cut_.bundle_steps - 1) / cut_.bundle_steps;
  }

  Resident& resident_;
  DirectCut cut_;
  u32 spans_;
  u32 most_bundles_ = 1;
  Buffer<PhotonPhases> phases_;
  Buffer<float> l1_norms_;  // such that pass 2 takes its input in sigma
  Buffer<i32> sums_;
  Buffer<float> middle_;
};

}  // namespace

ScreenSet make_direct_screens(Resident& resident, Room room) {
  const auto screen = std::make_shared<DirectScreen>(resident, room);
  return {screen, screen, screen->most_templates(), screen->scratch()};
}

}  // namespace spinseek::gpu
