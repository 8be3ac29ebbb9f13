#include "app/plan/prior_cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/error.h"

namespace spinseek {
namespace {

// How often each harmonic is a LAT pulsar's strongest.
constexpr std::array kStrongestShares{0.6, 0.32, 0.06, 0.02};
// Of the prior, spread evenly over the cells for pulsars unlike those that are known.
constexpr double kUnknownShare = 0.05;
// Few young pulsars have a companion, and about three in four millisecond pulsars do.
constexpr double kYoungShareInOrbits = 0.05;
constexpr double kRecycledShareInOrbits = 0.75;
constexpr std::array kColumnEdges{0.125, 0.5,   2.0,   4.0,   8.0,   16.0,  32.0,   64.0,   128.0,
                                  200.0, 300.0, 400.0, 500.0, 640.0, 800.0, 1000.0, 1250.0, 2000.0};
constexpr std::array kRowEdges{-1e-15, -3e-15, -1e-14, -3e-14, -1e-13, -3e-13,
                               -1e-12, -3e-12, -1e-11, -3e-11, -1e-10, -3e-10};

Range overlap_of(Range a, Range b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }

std::vector<PriorCells::Column> columns_of(const SearchRequest& request, bool any_spin_down) {
  constexpr double kTooNear = 0.05;
  const Box& box = request.box;
  std::set<double> ends;
  for (const u32 harmonic : request.harmonics) {
    ends.insert(std::max(harmonic * box[kF0].low, request.lowest_hertz));
    ends.insert(std::max(harmonic * box[kF0].high, request.lowest_hertz));
  }
  std::set<double> edges = ends;
  for (const double edge : kColumnEdges) {
    const auto is_near = [&](double end) { return std::abs(end / edge - 1) < kTooNear; };
    if (edge > *ends.begin() && std::ranges::none_of(ends, is_near)) edges.insert(edge);
  }

  std::vector<PriorCells::Column> columns;
  for (auto low = edges.begin(), high = std::next(low); high != edges.end(); ++low, ++high) {
    PriorCells::Column column{{*low, *high}, 0, 1, {}};
    for (const u32 harmonic : request.harmonics) {
      if (!box[kF0].times(harmonic).holds(column.hertz.middle())) continue;
      if (column.harmonic == 0) column.harmonic = harmonic;
      column.steepest_f1 = std::min(column.steepest_f1, harmonic * box[kF1].low);
    }
    if (any_spin_down) column.steepest_f1 = steepest_of_pulsars(column.hertz);
    column.steepest_f1 =
        std::max(column.steepest_f1, request.priors.steepest_f1(column.hertz.high));
    if (column.harmonic > 0) columns.push_back(column);
  }
  return columns;
}

std::vector<Range> rows_of(const SearchRequest& request, double steepest_f1) {
  const double top = request.box[kF1].high;
  std::vector<Range> rows{
      {steepest_f1, std::max(top * request.harmonics.front(), top * request.harmonics.back())}};
  for (const double edge : kRowEdges) {
    if (edge > 1.5 * rows.back().high || edge < steepest_f1 / 1.5) continue;
    rows.back().low = edge;
    rows.push_back({steepest_f1, edge});
  }
  return rows;
}

double known_share(const SearchRequest& request, const Population& population, Range hertz,
                   Range f1, bool has_orbit) {
  const Box& box = request.box;
  double sum = 0;
  for (const PulsarGroup& group : population.groups) {
    const double in_orbits =
        group.centre().is_recycled() ? kRecycledShareInOrbits : kYoungShareInOrbits;
    const double weight = has_orbit ? in_orbits : 1 - in_orbits;
    for (std::size_t i = 0; i < kStrongestShares.size(); ++i) {
      const double of_signal = 1 / static_cast<double>(i + 1);
      // A box with one f1 says that the pulsar has it, or that it does not matter.
      const Range spin_downs =
          box[kF1].fixed() ? kPulsarSpinDowns : overlap_of(f1.times(of_signal), box[kF1]);
      sum += weight * kStrongestShares[i] *
             group.share_in(overlap_of(hertz.times(of_signal), box[kF0]), spin_downs);
    }
  }
  return sum;
}

}  // namespace

// No pulsar is younger than 500 years, and none over 128 Hz is young.
double steepest_of_pulsars(Range hertz) {
  constexpr double kYoungestSeconds = 1.6e10;
  constexpr double kFastestYoung = 128;
  if (hertz.low >= kFastestYoung) return -1e-12;
  return std::max(-hertz.high / (2 * kYoungestSeconds), kPulsarSpinDowns.low);
}

PriorCells prior_cells(const SearchRequest& request, const Population& population,
                       bool any_spin_down, bool has_orbit) {
  PriorCells cells{columns_of(request, any_spin_down), {}};
  if (cells.columns.empty()) throw InputError("`f0`: all of it is under `veto_below`");
  cells.rows = rows_of(
      request, std::ranges::min(cells.columns, {}, &PriorCells::Column::steepest_f1).steepest_f1);
  const auto is_in_box = [&](const PriorCells::Column& column, std::size_t row) {
    return row == 0 || cells.rows[row].high > column.steepest_f1;
  };

  double known = 1e-12;
  double count = 0;
  for (PriorCells::Column& column : cells.columns) {
    column.priors.resize(cells.rows.size());
    for (std::size_t row = 0; row < cells.rows.size() && is_in_box(column, row); ++row) {
      column.priors[row] =
          known_share(request, population, column.hertz, cells.rows[row], has_orbit);
      known += column.priors[row];
      ++count;
    }
  }
  const double even = kUnknownShare * known / count;
  double total = 0;
  for (PriorCells::Column& column : cells.columns) {
    for (std::size_t row = 0; row < cells.rows.size() && is_in_box(column, row); ++row)
      total += column.priors[row] += even;
  }
  for (PriorCells::Column& column : cells.columns) {
    for (double& prior : column.priors) prior /= total;
  }
  return cells;
}

}  // namespace spinseek
