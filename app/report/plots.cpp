#include "app/report/plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "app/photons/statistics.h"
#include "app/report/chart.h"

namespace spinseek {
namespace {

constexpr Axis kPulsePhase{"pulse phase", {0, 2}};

std::size_t bin_of(double fraction, std::size_t bins) {
  return std::min(static_cast<std::size_t>(std::max(fraction, 0.0) * static_cast<double>(bins)),
                  bins - 1);
}

Range part_of(Range whole, std::size_t bin, std::size_t bins) {
  const double width = whole.width() / static_cast<double>(bins);
  return {whole.low + width * static_cast<double>(bin),
          whole.low + width * static_cast<double>(bin + 1)};
}

Range range_of(const std::vector<double>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  return {low, std::max(high, low + 1e-3)};
}

// If weights are the chances that photons are the source's, the background has Σw − Σw² of them
// (Abdo et al. 2013).
std::string profile_figure(const Folded& folded, std::size_t bins, std::string caption) {
  std::vector<double> sums(bins);
  std::vector<double> squares(bins);
  for (std::size_t j = 0; j < folded.weights.size(); ++j) {
    const std::size_t bin = bin_of(folded.phase_turns[j], bins);
    sums[bin] += folded.weights[j];
    squares[bin] += folded.weights[j] * folded.weights[j];
  }
  Range extent{sums[0], sums[0]};
  const double background =
      (std::reduce(sums.begin(), sums.end()) - std::reduce(squares.begin(), squares.end())) /
      static_cast<double>(bins);
  const bool has_background = background > 1e-3 * std::ranges::max(sums);
  if (has_background) extent = hull(extent, {background, background});
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const double sigma = std::sqrt(squares[bin]);
    extent = hull(extent, {sums[bin] - sigma, sums[bin] + sigma});
  }
  Chart chart(kPulsePhase, {"weighted photons",
                            {std::max(extent.low - extent.width() / 4, 0.0),
                             extent.high + extent.width() / 20}});
  std::vector<Chart::Point> steps;
  for (std::size_t i = 0; i < 2 * bins; ++i) {
    const Range phases = part_of(kPulsePhase.range, i, 2 * bins);
    const double sum = sums[i % bins];
    const double sigma = std::sqrt(squares[i % bins]);
    chart.shade(phases, {sum - sigma, sum + sigma}, 0.2);
    steps.insert(steps.end(), {{phases.low, sum}, {phases.high, sum}});
  }
  chart.line(steps, "curve");
  if (has_background) {
    chart.line({{0, background}, {2, background}}, "model");
    caption += "; the background is dashed";
  }
  return chart.figure(caption);
}

// Each row is scaled by its own noise, so that uneven exposure does not show.
std::string phase_map(const Folded& folded, std::size_t bins, const std::vector<double>& values,
                      Axis axis, std::string_view caption) {
  const std::size_t rows = bins / 2;
  std::vector<double> sums(rows * bins);
  std::vector<double> row_sums(rows);
  std::vector<double> row_squares(rows);
  for (std::size_t j = 0; j < values.size(); ++j) {
    const std::size_t row = bin_of((values[j] - axis.range.low) / axis.range.width(), rows);
    sums[row * bins + bin_of(folded.phase_turns[j], bins)] += folded.weights[j];
    row_sums[row] += folded.weights[j];
    row_squares[row] += folded.weights[j] * folded.weights[j];
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const auto share = static_cast<double>(bins);
    const double noise = std::sqrt(row_squares[i / bins] / share);
    sums[i] = noise > 0 ? (sums[i] - row_sums[i / bins] / share) / noise + 1 : 0;
  }
  const double deepest = std::ranges::max(sums);
  Chart chart(kPulsePhase, axis);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < 2 * bins; ++i) {
      chart.shade(part_of(kPulsePhase.range, i, 2 * bins), part_of(axis.range, row, rows),
                  sums[row * bins + i % bins] / deepest);
    }
  }
  return chart.figure(caption);
}

std::string h_figure(const Folded& folded, const std::vector<double>& days) {
  constexpr std::size_t kPoints = 200;
  const std::size_t stride = std::max<std::size_t>(days.size() / kPoints, 1);
  RunningH running;
  double highest = 0;
  std::vector<Chart::Point> points;
  for (std::size_t j = 0; j < days.size(); ++j) {
    running.add(folded.phase_turns[j], folded.weights[j]);
    if ((days.size() - 1 - j) % stride != 0) continue;
    const double h = running.test().h;
    points.push_back({days[j], h});
    highest = std::max(highest, h);
  }
  Chart chart({"MJD", range_of(days)}, {"H of the photons so far", {0, 1.05 * highest}});
  chart.line(points, "curve");
  return chart.figure("H against time");
}

}  // namespace

std::string energy_figures(const Folded& folded) {
  constexpr std::array<std::pair<float, std::string_view>, 4> kBands{
      {{0, "under 300 MeV"}, {300, "0.3 to 1 GeV"}, {1000, "1 to 3 GeV"}, {3000, "over 3 GeV"}}};
  constexpr double kLeastSquaredWeights = 5;
  std::array<Folded, kBands.size()> parts;
  for (std::size_t j = 0; j < folded.energies_mev.size(); ++j) {
    const auto above = std::ranges::count_if(
        kBands, [&](const auto& band) { return folded.energies_mev[j] > band.first; });
    if (above == 0) continue;
    parts[above - 1].phase_turns.push_back(folded.phase_turns[j]);
    parts[above - 1].weights.push_back(folded.weights[j]);
  }
  std::string figures;
  int drawn = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (sum_of_squares(parts[i].weights) < kLeastSquaredWeights) continue;
    const double h = h_test(parts[i].phase_turns, parts[i].weights).h;
    figures += profile_figure(parts[i],
                              h < 200    ? 20
                              : h < 2000 ? 50
                                         : 100,
                              fmt::format("Pulse {}, with H = {:.0f}", kBands[i].second, h));
    ++drawn;
  }
  return drawn > 1 ? figures : "";
}

std::string pulsar_figures(const TimingModel& model, const Folded& folded) {
  // A faint pulse shows only in coarse bins.
  const double h = h_test(folded.phase_turns, folded.weights).h;
  const std::size_t bins = h < 200 ? 20 : h < 2000 ? 32 : 50;
  std::vector<double> days = folded.emitted_seconds;
  for (double& time : days) time = model.epoch.days() + time / kSecondsPerDay;
  std::string figures =
      profile_figure(folded, h < 200 ? bins : 2 * bins, "Pulse profile") + h_figure(folded, days) +
      phase_map(folded, bins, days, {"MJD", range_of(days)}, "Phase against time");
  if (const std::optional<Orbit>& orbit = model.orbit) {
    const double since_node = model.epoch - orbit->ascending_node();
    std::vector<double> phases = folded.emitted_seconds;
    for (double& at : phases)
      at = fraction_of_turn(cycles_after(at + since_node, orbit->frequency));
    figures += phase_map(folded, bins, phases, {"orbits from the ascending node", {0, 1}},
                         "Phase against orbital phase");
  }
  return figures;
}

}  // namespace spinseek
