// A lane owns a runner. Visits are added by visit-inl.h. The other loops over lanes call the
// functions of kernels/common/cascade.h, which the compiler turns into vectors.
#include "kernels/cpu/cascade.h"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/cascade.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "kernels/cpu/visit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {
namespace {

template <bool kOrbits>
HWY_FLATTEN void walk(const Cascade& cascade, const Rung& rung, std::span<const Aim> aimed,
                      std::span<Totals> reached) {
  const CascadeFrame frame = cascade.frame;
  const u32 shift = rung.shift;
  Columns<Aim> aims;
  Columns<Segment> sums;
  Columns<Segment> before;
  Columns<Totals> totals;
  for (std::size_t lane = 0; lane < aimed.size(); ++lane) aims.set(lane, aimed[lane]);
  for (std::size_t lane = 0; lane < kRunners; ++lane) sums.set(lane, empty_segment(shift));

  const Link* next_link = &cascade.links[rung.first_links[0]];
  for (const Visit visit :
       std::span(&cascade.visits[rung.first_visit], SS_LEGS * rung.leg_visits)) {
    add_visits<kOrbits>(sums, aims, visit, frame);
    if (visit.closes == 0) continue;
    const Link link = *next_link++;
    for (std::size_t lane = 0; lane < kRunners; ++lane) {
      const Segment own = closed_segment(sums.get(lane), shift);
      totals.set(lane, add_link(totals.get(lane), own, before.get(lane), link, kOrbits));
      before.set(lane, own);
      sums.set(lane, empty_segment(shift));
    }
  }
  for (std::size_t lane = 0; lane < reached.size(); ++lane) reached[lane] = totals.get(lane);
}

void climb_lanes(const Workload& workload, const Band& band, const Rung& rung,
                 std::span<Runner> runners) {
  const Cascade& cascade = *workload.cascade;
  std::array<Aim, kRunners> aims{};
  std::array<Totals, kRunners> totals{};
  for (std::size_t i = 0; i < runners.size(); ++i) {
    aims[i] = take_aim(cascade.frame, workload.grid(band), workload.log2_cells,
                       band.templates[runners[i].address.template_index], runners[i]);
  }
  (cascade.orbits ? walk<true> : walk<false>)(cascade, rung, aims, totals);
  for (std::size_t i = 0; i < runners.size(); ++i)
    runners[i] = make_move(runners[i], totals[i], &rung);
}

}  // namespace
}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinseek::cpu {

HWY_EXPORT(climb_lanes);

void run_cascade(const Workload& workload, const Band& band, std::span<const CellAddress> entrants,
                 ThreadPool& pool, ScreenResult& result) {
  constexpr std::size_t kBlock = HWY_STATIC_DISPATCH(kRunners);
  constexpr double kCyclesPerVisit = 2;
  std::vector<Runner> runners(entrants.size());
  std::ranges::transform(entrants, runners.begin(), new_runner);
  for (const Rung& rung : workload.cascade->rungs) {
    const u64 blocks = (runners.size() + kBlock - 1) / kBlock;
    const double cycles = kCyclesPerVisit * SS_LEGS * rung.leg_visits * kBlock * blocks;
    pool.run(pool.useful_threads(blocks, cycles), blocks, [&](unsigned, u64 block) {
      const std::span<Runner> rest = std::span(runners).subspan(block * kBlock);
      HWY_DYNAMIC_DISPATCH(climb_lanes)
      (workload, band, rung, rest.first(std::min(rest.size(), kBlock)));
    });
    result.steps += runners.size();
    std::erase_if(runners, [&](const Runner& runner) { return runner.score < rung.threshold; });
  }
  result.overflowed |= runners.size() > kMaxFinalists;
  for (const Runner& runner : runners) result.finalists.push_back({runner.address, runner.score});
}

}  // namespace spinseek::cpu
#endif
