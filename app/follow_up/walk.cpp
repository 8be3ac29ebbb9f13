#include "app/follow_up/walk.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace spinseek::follow {
namespace {

struct Step {
  u64 strip = 0;
  u64 along = 0;
  u32 photon = 0;
};

void add_crossing(Walk& walk, std::vector<Step> steps) {
  std::ranges::sort(
      steps, {}, [](const Step& step) { return std::tuple(step.strip, step.along, step.photon); });
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool same_strip = i > 0 && steps[i].strip == steps[i - 1].strip;
    if (!same_strip || steps[i].along != steps[i - 1].along) {
      walk.segments.push_back({{}, same_strip && steps[i].along == steps[i - 1].along + 1});
    }
    walk.segments.back().photons.push_back(steps[i].photon);
  }
}

// Both crossings pair two photons just when they share a block of two cells by two.
double paired_twice(std::span<const Photon> photons, std::vector<Step> cells) {
  for (Step& cell : cells) cell = {cell.strip / 2, cell.along / 2, cell.photon};
  Walk blocks;
  add_crossing(blocks, std::move(cells));
  double sum = 0;
  for (const WalkSegment& block : blocks.segments) {
    double so_far = 0;
    for (const u32 j : block.photons) {
      const double squared = static_cast<double>(photons[j].weight) * photons[j].weight;
      sum += 2 * so_far * squared;
      so_far += squared;
    }
  }
  return sum;
}

}  // namespace

Walk lay_walk(std::span<const Photon> photons, const PlannedStage& stage, Frequency spacing,
              u32 crossings) {
  const u64 length = segment_length(stage);
  const u64 phase_cells =
      stage.comb_width == 0 ? 1 : 2 * std::llround(0.5 * kWalkSegments * 0x1p32 / stage.comb_width);
  std::vector<Step> cells;  // by orbital phase, then time
  for (u32 j = 0; j < photons.size(); ++j) {
    if (photons[j].weight < stage.least_weight) continue;
    const u64 since_first = static_cast<u64>(photons[j].arrival) - photons.front().arrival;
    cells.push_back({frequency_phase(spacing, photons[j].arrival) * phase_cells >> 32,
                     since_first / length, j});
  }
  Walk walk;
  if (stage.comb_width == 0) {
    add_crossing(walk, std::move(cells));
    return walk;
  }
  std::vector<Step> along_time;
  std::vector<Step> along_phase;
  for (const Step& cell : cells) {
    along_time.push_back({cell.strip / 2, cell.along, cell.photon});
    along_phase.push_back({cell.along / 2, cell.strip, cell.photon});
  }
  add_crossing(walk, std::move(along_phase));
  if (crossings == 1) return walk;
  add_crossing(walk, std::move(along_time));
  walk.paired_twice = paired_twice(photons, std::move(cells));
  return walk;
}

}  // namespace spinseek::follow
