#include "app/statistics/light_curve.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <random>
#include "app/space/time_structure.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr double kShortestCell = 1e-7;  // seconds

// Makes a cell for each occupied bin, which reaches halfway to its neighbours.
std::vector<RateBlock> first_cells(std::span<const Photon> photons, double bin_seconds) {
  const double bin = std::max(bin_seconds, kShortestCell);
  std::vector<RateBlock> cells;
  double last = -1;
  for (const Photon& photon : photons) {
    const double number = std::floor(to_seconds(photon.arrival - photons.front().arrival) / bin);
    if (number != last) {
      const double edge = (last + 1 + number) / 2 * bin;
      if (!cells.empty()) cells.back().end = edge;
      cells.push_back({edge, (number + 1) * bin});
      last = number;
    }
    cells.back().photons += 1;
    cells.back().weight += photon.weight;
  }
  return cells;
}

RateBlock joined(const RateBlock& a, const RateBlock& b) {
  return {a.start, b.end, a.photons + b.photons, a.weight + b.weight};
}

// At its best rate, a Poisson process has ln L = N ln(N / T), up to a constant.
double log_likelihood(const RateBlock& block) {
  return block.photons * std::log(block.photons / block.seconds());
}

constexpr double kFewestPeriods = 8;
constexpr double kSigmasOfAnExcess = 3;

struct Count {
  double seconds = 0;
  double weight = 0;
};

// Each photon is spread over its clock's step, or a frame's photons would look like a burst.
std::vector<Count> counts_of(std::span<const Photon> photons, double clock_step) {
  std::mt19937 engine;  // unseeded, since a plan must repeat
  std::vector<Count> counts;
  for (const Photon& photon : photons) {
    const double within = static_cast<double>(engine()) * 0x1p-32 - 0.5;
    counts.push_back({to_seconds(photon.arrival - photons.front().arrival) + clock_step * within,
                      static_cast<double>(photon.weight)});
  }
  if (clock_step > 0) std::ranges::stable_sort(counts, {}, &Count::seconds);
  return counts;
}

// Returns the Allan factor's excess over 1, plus one σ for safety; or 0 if chance could give it.
double excess_at(double hertz, std::span<const Count> counts, std::span<const RateBlock> blocks) {
  // This integrates the blocks' rate up to a time. The times that are asked for never fall.
  auto expected_until = [blocks, passed = 0.0](double seconds) mutable {
    for (; !blocks.empty() && blocks.front().end <= seconds; blocks = blocks.subspan(1)) {
      passed += blocks.front().weight;
    }
    if (blocks.empty()) return passed;
    return passed + blocks.front().rate() * std::max(seconds - blocks.front().start, 0.0);
  };
  double excess = 0;
  double variance = 0;
  double all_squares = 0;
  for (std::size_t j = 0; j < counts.size();) {
    const double period = std::floor(counts[j].seconds * hertz);
    const double start = expected_until(period / hertz);
    const double middle = expected_until((period + 0.5) / hertz);
    double difference = start - 2 * middle + expected_until((period + 1) / hertz);
    double squares = 0;
    double fourths = 0;
    const std::size_t first = j;
    for (; j < counts.size() && counts[j].seconds * hertz < period + 1; ++j) {
      const double weight = counts[j].weight;
      difference += counts[j].seconds * hertz < period + 0.5 ? weight : -weight;
      squares += weight * weight;
      fourths += weight * weight * weight * weight;
    }
    all_squares += squares;
    if (j == first + 1) continue;
    excess += difference * difference - squares;
    variance += 2 * (squares * squares - fourths);
  }
  const double sigma = std::sqrt(std::max(variance, 0.0));
  return sigma > 0 && excess > kSigmasOfAnExcess * sigma ? (excess + sigma) / all_squares : 0;
}

}  // namespace

// Joins the two neighbours that differ least, until all differ by more than chance.
std::vector<RateBlock> rate_blocks(std::span<const Photon> photons, double bin_seconds) {
  std::vector<RateBlock> cells = first_cells(photons, bin_seconds);
  const std::size_t count = cells.size();
  const double by_chance = std::log(static_cast<double>(count)) + 4;
  // Boundary i lies before cell i, which holds the block that starts there.
  std::vector<std::size_t> before(count + 1);
  std::vector<std::size_t> after(count);
  std::vector<double> costs(count, -1);
  using Boundary = std::pair<double, std::size_t>;
  std::priority_queue<Boundary, std::vector<Boundary>, std::greater<>> cheapest;
  const auto price = [&](std::size_t i) {
    if (i == 0 || i == count) return;
    const RateBlock& left = cells[before[i]];
    costs[i] = std::max(
        log_likelihood(left) + log_likelihood(cells[i]) - log_likelihood(joined(left, cells[i])),
        0.0);
    if (costs[i] < by_chance) cheapest.emplace(costs[i], i);
  };
  for (std::size_t i = 0; i < count; ++i) {
    before[i + 1] = i;
    after[i] = i + 1;
    price(i);
  }
  while (!cheapest.empty()) {
    const auto [cost, i] = cheapest.top();
    cheapest.pop();
    if (cost != costs[i]) continue;
    const std::size_t left = before[i];
    cells[left] = joined(cells[left], cells[i]);
    costs[i] = -1;
    after[left] = after[i];
    before[after[i]] = left;
    price(left);
    price(after[left]);
  }
  std::vector<RateBlock> blocks;
  for (std::size_t i = 0; i < count; i = after[i]) blocks.push_back(cells[i]);
  return blocks;
}

std::vector<double> flicker_of(std::span<const Photon> photons, std::span<const RateBlock> blocks,
                               double clock_step, int highest_octave) {
  const std::vector<Count> counts = counts_of(photons, clock_step);
  std::vector<double> flicker;
  for (int octave = TimeStructure::kLowestOctave; octave <= highest_octave; ++octave) {
    const double hertz = std::ldexp(1, octave);
    const bool measurable = hertz * blocks.back().end >= kFewestPeriods;
    flicker.push_back(measurable ? excess_at(hertz, counts, blocks) : 0);
  }
  if (std::ranges::max(flicker) == 0) flicker.clear();
  return flicker;
}

}  // namespace spinseek
