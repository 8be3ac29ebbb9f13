#include "app/report/plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/report/chart.h"
#include "app/report/wording.h"

namespace spinseek {
namespace {

constexpr double kLeastSpinDown = 1e-16;  // drawn; the lowest row holds all that is less

double height_of(double f1) { return std::log10(std::max(-f1, kLeastSpinDown)); }
Range across_of(const Region& region) {
  return {std::log10(region.f0.low), std::log10(region.f0.high)};
}
Range heights_of(const Region& region) {
  const Range heights{height_of(region.f1.high), height_of(region.f1.low)};
  return {heights.low, std::max(heights.high, heights.low + 0.1)};
}

// The line at two sigma, where it is within the axes.
void draw_group(Chart& chart, const PulsarGroup& group, Range xs, Range ys) {
  constexpr int kPoints = 96;
  std::vector<Chart::Point> run;
  for (int i = 0; i <= kPoints + 1; ++i) {
    const double angle = 2 * std::numbers::pi * i / kPoints;
    const Chart::Point point{
        group.x + 2 * group.sigma_x * std::cos(angle),
        group.y + 2 * group.sigma_y * std::cos(angle - std::acos(group.correlation))};
    if (i <= kPoints && xs.holds(point.x) && ys.holds(point.y)) {
      run.push_back(point);
    } else if (!run.empty()) {
      chart.line(run, "model");
      run.clear();
    }
  }
}

std::string depth_figure(const Findings& findings, const Population& population, u32 harmonic,
                         bool if_steady) {
  const Box& box = findings.search.box;
  const Region all{box[kF0], box[kF1]};
  Range xs = across_of(all);
  const Range ys = heights_of(all);
  if (harmonic != findings.search.harmonics.front()) {
    xs.low = xs.high;
    for (const RegionFindings& part : findings.regions) {
      if (part.region.harmonic == harmonic) xs = hull(xs, across_of(part.region));
    }
  }
  Chart chart({"log10 of f0 (Hz)", xs}, {"log10 of -f1 (Hz/s)", ys});
  const auto point_at = [](double f0, double f1) {
    return Chart::Point{std::log10(f0), height_of(f1)};
  };
  const auto is_shown = [&](Chart::Point point) { return xs.holds(point.x) && ys.holds(point.y); };

  std::vector<std::pair<Region, std::string>> labels;
  for (const RegionFindings& part : findings.regions) {
    if (part.region.harmonic != harmonic || !part.is_finished || !part.search) continue;
    const double depth =
        upper_limit(if_steady ? for_steady_pulsars(*part.search) : *part.search).whole.narrow;
    chart.shade(across_of(part.region), heights_of(part.region),
                std::clamp(0.06 - 0.25 * std::log10(depth), 0.04, 0.5));
    labels.emplace_back(part.region, depth > 1 ? "-" : fmt::format("{:.0f}", 100 * depth));
  }
  for (const PulsarGroup& group : population.groups) draw_group(chart, group, xs, ys);
  for (const KnownPulsar& pulsar : population.pulsars) {
    if (const Chart::Point point = point_at(pulsar.f0, pulsar.f1); is_shown(point))
      chart.dot(point);
  }
  for (const auto& [region, text] : labels)
    chart.label(across_of(region), heights_of(region), text);
  for (const Candidate& candidate : findings.candidates) {
    const Chart::Point point = point_at(candidate.spin[kF0], candidate.spin[kF1]);
    if (candidate.significant && is_shown(point)) chart.ring(point);
  }
  return chart.figure(
      fmt::format("Harmonic {}: the pulsed fraction reached for one narrow peak, in %{}", harmonic,
                  if_steady ? ", for a perfect clock" : ""));
}

}  // namespace

std::string depth_figures(const Findings& findings, const Population& population) {
  std::string figures;
  for (const u32 harmonic : findings.search.harmonics) {
    if (!findings.search.steady) figures += depth_figure(findings, population, harmonic, false);
    figures += depth_figure(findings, population, harmonic, true);
  }
  return figures;
}

}  // namespace spinseek
