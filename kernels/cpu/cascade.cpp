// A thread takes some candidates of one template through all the stages, and a lane owns one.
#include "kernels/cpu/cascade.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/cascade.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "kernels/cpu/walkers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {
namespace {

constexpr std::size_t kVectorsAtOnce = 4;

// Walks as many of the candidates as fit, and returns the rest.
template <std::size_t kVectors, u32 kMoved, u32 kAxes, u32 kTilting>
HWY_FLATTEN std::span<CascadeCandidate> walk(const DesignMatrix& matrix, const Stage& stage,
                                             const Slopes* link,
                                             std::span<CascadeCandidate> candidates) {
  Walkers<kVectors, kAxes, kTilting> walkers(matrix, stage, candidates);
  for (const StagePhoton& photon : matrix.cascade().photons_of(stage)) {
    walkers.template add_photon<kMoved>(matrix.row(photon), photon.weight);
    if (photon.next != SS_SEGMENT_GOES_ON) walkers.close_segment(*link++, photon.next);
  }
  const std::size_t count = std::min(candidates.size(), walkers.kCount);
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Totals totals = walkers.totals(lane);
    candidates[lane] = make_move(candidates[lane], &totals, &stage, kAxes);
  }
  return candidates.subspan(count);
}

template <u32 kMoved, u32 kAxes, u32 kTilting>
void walk_all(const DesignMatrix& matrix, const Stage& stage, std::span<CascadeCandidate> rest) {
  const std::vector<Slopes> links = matrix.slopes(stage);
  while (!rest.empty()) {
    rest = (rest.size() > 2 * kLanes
                ? walk<kVectorsAtOnce, kMoved, kAxes, kTilting>
                : walk<1, kMoved, kAxes, kTilting>)(matrix, stage, links.data(), rest);
  }
}

template <u32 kAxes, u32 kTilting>
void run_on_axes(const DesignMatrix& matrix, const Stage& stage,
                 std::span<CascadeCandidate> candidates) {
  const bool first = &stage == matrix.cascade().stages.data();
  (first ? walk_all<SS_FIRST_MOVED(kAxes), kAxes, kTilting>
         : walk_all<kAxes, kAxes, kTilting>)(matrix, stage, candidates);
}

void run_stage(const DesignMatrix& matrix, const Stage& stage,
               std::span<CascadeCandidate> candidates) {
  constexpr std::array kSteady{run_on_axes<4, 0>, run_on_axes<8, 0>, run_on_axes<12, 0>};
  constexpr std::array kTilting{run_on_axes<4, 0>, run_on_axes<8, 8>, run_on_axes<12, 12>};
  const u32 fours = matrix.cascade().design.axes / SS_PLAIN_AXES;
  (stage.tilted != 0 ? kTilting : kSteady).at(fours - 1)(matrix, stage, candidates);
}

}  // namespace
}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinseek::cpu {
namespace {

HWY_EXPORT(run_stage);

// Cuts sorted cells into runs of one template. Longer runs fill the last stages' vectors better.
std::vector<std::span<const CellAddress>> cut_runs(std::span<const CellAddress> cells,
                                                   unsigned threads) {
  const std::size_t longest = std::clamp<std::size_t>(cells.size() / (4 * threads), 256, 1 << 14);
  std::vector<std::span<const CellAddress>> runs;
  while (!cells.empty()) {
    const auto own = static_cast<std::size_t>(
        std::ranges::upper_bound(cells, cells[0].template_index, {}, &CellAddress::template_index) -
        cells.begin());
    runs.push_back(cells.first(own / ((own + longest - 1) / longest)));
    cells = cells.subspan(runs.back().size());
  }
  return runs;
}

}  // namespace

void run_cascade(const Workload& workload, const Band& band, std::vector<CellAddress> entered,
                 ThreadPool& pool, ScreenResult& result) {
  constexpr double kCyclesPerCandidatePhoton = 3;
  constexpr double kCyclesPerRow = 200;
  const Cascade& cascade = *workload.cascade;
  std::ranges::stable_sort(entered, {}, &CellAddress::template_index);
  const auto runs = cut_runs(entered, pool.size());
  const double cycles = static_cast<double>(cascade.photons.size()) *
                        (kCyclesPerCandidatePhoton * static_cast<double>(entered.size()) +
                         kCyclesPerRow * static_cast<double>(runs.size()));
  std::vector<std::vector<CascadeCandidate>> passed(runs.size());
  pool.run(pool.useful_threads(runs.size(), cycles), runs.size(), [&](unsigned, u64 run) {
    const DesignMatrix matrix(cascade, workload.grid(band), workload.log2_cells,
                              band.templates[runs[run][0].template_index]);
    std::vector<CascadeCandidate> candidates(runs[run].size());
    std::ranges::transform(runs[run], candidates.begin(), new_candidate);
    for (const Stage& stage : cascade.stages) {
      if (candidates.empty()) break;
      HWY_DYNAMIC_DISPATCH(run_stage)(matrix, stage, candidates);
      std::erase_if(candidates, [&](const CascadeCandidate& candidate) {
        return candidate.score < stage.threshold;
      });
    }
    passed[run].assign(candidates.begin(), candidates.end());
  });
  for (const std::vector<CascadeCandidate>& some : passed) {
    for (const CascadeCandidate& one : some)
      result.passed_cells.push_back({one.address, one.score});
  }
  result.overflowed |= result.passed_cells.size() > kMaxPassedCells;
}

}  // namespace spinseek::cpu
#endif
