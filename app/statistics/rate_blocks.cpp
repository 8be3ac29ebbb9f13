#include "app/statistics/rate_blocks.h"

#include <cmath>
#include <queue>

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

}  // namespace spinseek
