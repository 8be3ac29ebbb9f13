// A lane owns a candidate. stage_photon-inl.h adds the photons. The other loops over lanes call the
// functions of kernels/common/cascade.h, which the compiler turns into vectors.
#include "kernels/cpu/cascade.h"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/cascade.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "kernels/cpu/stage_photon-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {
namespace {

template <bool kOrbits>
HWY_FLATTEN void walk(const Cascade& cascade, const Stage& stage, std::span<const Aim> aimed,
                      std::span<Totals> reached) {
  const CascadeFrame frame = cascade.frame;
  const u32 shift = stage.shift;
  Columns<Aim> aims;
  Columns<Segment> sums;
  Columns<Segment> before;
  Columns<Totals> totals;
  for (std::size_t lane = 0; lane < aimed.size(); ++lane) aims.set(lane, aimed[lane]);
  for (std::size_t lane = 0; lane < kCandidates; ++lane) sums.set(lane, empty_segment(shift));

  const Link* next_link = &cascade.links[stage.first_links[0]];
  for (const StagePhoton photon :
       std::span(&cascade.stage_photons[stage.first_photon], SS_LEGS * stage.leg_photons)) {
    add_stage_photons<kOrbits>(sums, aims, photon, frame);
    if (photon.closes == 0) continue;
    const Link link = *next_link++;
    for (std::size_t lane = 0; lane < kCandidates; ++lane) {
      const Segment own = closed_segment(sums.get(lane), shift);
      totals.set(lane, add_link(totals.get(lane), own, before.get(lane), link, kOrbits));
      before.set(lane, own);
      sums.set(lane, empty_segment(shift));
    }
  }
  for (std::size_t lane = 0; lane < reached.size(); ++lane) reached[lane] = totals.get(lane);
}

void climb_lanes(const Workload& workload, const Band& band, const Stage& stage,
                 std::span<CascadeCandidate> candidates) {
  const Cascade& cascade = *workload.cascade;
  std::array<Aim, kCandidates> aims{};
  std::array<Totals, kCandidates> totals{};
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    aims[i] = take_aim(cascade.frame, workload.grid(band), workload.log2_cells,
                       band.templates[candidates[i].address.template_index], candidates[i]);
  }
  (cascade.orbits ? walk<true> : walk<false>)(cascade, stage, aims, totals);
  for (std::size_t i = 0; i < candidates.size(); ++i)
    candidates[i] = make_move(candidates[i], totals[i], &stage);
}

}  // namespace
}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinseek::cpu {

HWY_EXPORT(climb_lanes);

void run_cascade(const Workload& workload, const Band& band, std::span<const CellAddress> entered,
                 ThreadPool& pool, ScreenResult& result) {
  constexpr std::size_t kBlock = HWY_STATIC_DISPATCH(kCandidates);
  constexpr double kCyclesPerStagePhoton = 2;
  std::vector<CascadeCandidate> candidates(entered.size());
  std::ranges::transform(entered, candidates.begin(), new_candidate);
  for (const Stage& stage : workload.cascade->stages) {
    const u64 blocks = (candidates.size() + kBlock - 1) / kBlock;
    const double cycles = kCyclesPerStagePhoton * SS_LEGS * stage.leg_photons * kBlock * blocks;
    pool.run(pool.useful_threads(blocks, cycles), blocks, [&](unsigned, u64 block) {
      const std::span<CascadeCandidate> rest = std::span(candidates).subspan(block * kBlock);
      HWY_DYNAMIC_DISPATCH(climb_lanes)
      (workload, band, stage, rest.first(std::min(rest.size(), kBlock)));
    });
    result.steps += candidates.size();
    std::erase_if(candidates, [&](const CascadeCandidate& candidate) {
      return candidate.score < stage.threshold;
    });
  }
  result.overflowed |= candidates.size() > kMaxPassedCells;
  for (const CascadeCandidate& candidate : candidates)
    result.passed_cells.push_back({candidate.address, candidate.score});
}

}  // namespace spinseek::cpu
#endif
