#include "app/follow_up/walk.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <tuple>

namespace spinseek::follow {
namespace {

// A crossing leaves out the photons that add least to the variance of S, up to this share of it.
// They are the light ones, and those with few partners or none, which in a narrow comb are most.
constexpr double kWorthLeftOut = 0.06;

struct Step {
  u64 strip = 0;
  u64 along = 0;
  u32 photon = 0;

  std::tuple<u64, u64, u32> place() const { return {strip, along, photon}; }
};

u64 squared_weight(const Photon& photon) { return u64{photon.weight} * photon.weight; }

// The steps must be in order.
std::vector<WalkSegment> segments_of(std::span<const Step> steps) {
  std::vector<WalkSegment> segments;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool same_strip = i > 0 && steps[i].strip == steps[i - 1].strip;
    if (!same_strip || steps[i].along != steps[i - 1].along) {
      segments.push_back({{}, same_strip && steps[i].along == steps[i - 1].along + 1});
    }
    segments.back().photons.push_back(steps[i].photon);
  }
  return segments;
}

// Gives the sum of (w_j w_k)² over the partners k of each step's photon j.
std::vector<double> worths_of(std::span<const Photon> photons, std::span<const Step> steps) {
  std::vector<double> worths(steps.size());
  // The steps from `first` to `end` are those of this one's segment and of its neighbours.
  std::size_t first = 0;
  std::size_t end = 0;
  u64 squares = 0;
  const auto square = [&](std::size_t i) { return squared_weight(photons[steps[i].photon]); };
  const auto are_near = [&](std::size_t earlier, std::size_t later) {
    return steps[earlier].strip == steps[later].strip &&
           steps[later].along <= steps[earlier].along + 1;
  };
  for (std::size_t i = 0; i < steps.size(); ++i) {
    while (end < steps.size() && are_near(i, end)) squares += square(end++);
    while (!are_near(first, i)) squares -= square(first++);
    worths[i] = static_cast<double>(square(i)) * static_cast<double>(squares - square(i));
  }
  return worths;
}

// Leaves out the steps that are worth least, up to that share of the worth of all.
void thin_out(std::vector<Step>& steps, std::span<const Photon> photons, double share) {
  const std::vector<double> worths = worths_of(photons, steps);
  std::vector<double> rising = worths;
  std::ranges::sort(rising);
  double spare = share * std::accumulate(rising.begin(), rising.end(), 0.0);
  auto least = rising.begin();
  for (; least + 1 < rising.end() && *least <= spare; ++least) spare -= *least;
  std::vector<Step> kept;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (worths[i] >= *least) kept.push_back(steps[i]);
  }
  steps = std::move(kept);
}

// Counts in `readings` each photon that the crossing keeps.
void add_crossing(Walk& walk, std::span<const Photon> photons, std::vector<Step> steps,
                  std::vector<u32>& readings) {
  std::ranges::sort(steps, {}, &Step::place);
  thin_out(steps, photons, kWorthLeftOut);
  thin_out(steps, photons, 0);  // Some have now lost all their partners.
  for (const Step& step : steps) ++readings[step.photon];
  std::ranges::move(segments_of(steps), std::back_inserter(walk.segments));
}

// Both crossings pair two photons that they keep just when those share a block of two cells by two.
double paired_twice(std::span<const Photon> photons, std::vector<Step> cells) {
  for (Step& cell : cells) cell = {cell.strip / 2, cell.along / 2, cell.photon};
  std::ranges::sort(cells, {}, &Step::place);
  double sum = 0;
  for (const WalkSegment& block : segments_of(cells)) {
    double so_far = 0;
    for (const u32 j : block.photons) {
      const auto squared = static_cast<double>(squared_weight(photons[j]));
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
  std::vector<u32> readings(photons.size());
  if (stage.comb_width == 0) {
    add_crossing(walk, photons, std::move(cells), readings);
    return walk;
  }
  std::vector<Step> along_time;
  std::vector<Step> along_phase;
  for (const Step& cell : cells) {
    along_time.push_back({cell.strip / 2, cell.along, cell.photon});
    along_phase.push_back({cell.along / 2, cell.strip, cell.photon});
  }
  add_crossing(walk, photons, std::move(along_phase), readings);
  if (crossings == 1) return walk;
  add_crossing(walk, photons, std::move(along_time), readings);
  std::erase_if(cells, [&](const Step& cell) { return readings[cell.photon] < 2; });
  walk.paired_twice = paired_twice(photons, std::move(cells));
  return walk;
}

}  // namespace spinseek::follow
