#include "app/report/plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/fit/pulse_offsets.h"
#include "app/report/chart.h"
#include "app/statistics/distributions.h"

namespace spinseek {
namespace {

constexpr int kCurvePoints = 200;

std::string residual_figure(const LastFit& fit, const Folded& folded, Range days) {
  constexpr std::size_t kMostPoints = 60;
  const std::vector<PulseOffset> offsets = pulse_offsets(
      folded, fit.pulse, std::max<std::size_t>(clear_stretches(folded, fit.pulse, kMostPoints), 3));
  double reach = 0;
  double squares = 0;
  for (const PulseOffset& offset : offsets) {
    reach = std::max(reach, std::abs(offset.turns) + offset.sigma_turns);
    squares += std::pow(offset.turns / offset.sigma_turns, 2);
  }
  Chart chart({"MJD", days}, {"residual (turns)", {-1.1 * reach, 1.1 * reach}});
  chart.line({{days.low, 0}, {days.high, 0}}, "frame");
  for (const Glitch& glitch : fit.model.glitches) {
    const double day = glitch.epoch.days();
    if (days.holds(day)) chart.line({{day, -1.1 * reach}, {day, 1.1 * reach}}, "model");
  }
  for (const PulseOffset& offset : offsets) {
    const double day =
        fit.model.epoch.days() + folded.emitted_seconds[offset.middle] / kSecondsPerDay;
    chart.line({{day, offset.turns - offset.sigma_turns}, {day, offset.turns + offset.sigma_turns}},
               "curve");
    chart.dot({day, offset.turns});
  }
  return chart.figure(fmt::format("Timing residuals: χ² = {:.0f} for {}{}", squares, offsets.size(),
                                  fit.model.glitches.empty() ? "" : "; glitches dashed"));
}

// Draws a curve, less the polynomial of this degree that other terms would absorb.
template <class Curve>
std::string wander_figure(Range days, int degree, std::string_view label, std::string_view caption,
                          Curve curve) {
  std::vector<Chart::Point> points(kCurvePoints);
  for (int i = 0; i < kCurvePoints; ++i) {
    const double day = days.low + days.width() * (i + 0.5) / kCurvePoints;
    points[i] = {day, curve(mjd_from_days(day))};
  }
  // Legendre's polynomials are nearly orthogonal on these points; later rounds take the rest.
  for (int step = 0; step < 3 * (degree + 1); ++step) {
    const auto shape = [&, order = step % (degree + 1)](const Chart::Point& point) {
      const double x = 2 * (point.x - days.middle()) / days.width();
      return order == 0 ? 1 : order == 1 ? x : 3 * x * x - 1;
    };
    double overlap = 0;
    double norm = 0;
    for (const Chart::Point& point : points) {
      overlap += point.y * shape(point);
      norm += shape(point) * shape(point);
    }
    for (Chart::Point& point : points) point.y -= overlap / norm * shape(point);
  }
  const auto [low, high] = std::ranges::minmax(points, {}, &Chart::Point::y);
  const double margin = (high.y - low.y) / 20;
  Chart chart({"MJD", days}, {label, {low.y - margin, high.y + margin}});
  chart.line(points, "curve");
  return chart.figure(caption);
}

// Returns the skewness of S in noise, 12 T / (2 P)^1.5. P sums w² w′² over the pairs of screened
// photons, and T sums w² w′² w″² over the triples in which all three pair.
double skewness_of(const SearchSummary& summary, const UnitPhotons& all) {
  const UnitPhotons photons = all.only(heaviest(all.weights(), 1, summary.screened_photons));
  const std::vector<Mjd> arrivals = photons.arrivals({});
  const std::vector<double>& weights = photons.weights();
  double squares = 0;  // these two sum over the photons from `first` to just before k
  double fourths = 0;
  double pairs = 1e-100;
  double triples = 0;
  for (std::size_t first = 0, k = 0; k < weights.size(); ++k) {
    for (; arrivals[k] - arrivals[first] > summary.window_seconds / 2; ++first) {
      squares -= std::pow(weights[first], 2);
      fourths -= std::pow(weights[first], 4);
    }
    const double square = weights[k] * weights[k];
    pairs += square * std::max(squares, 0.0);
    triples += square * (squares * squares - fourths) / 2;
    squares += square;
    fourths += square * square;
  }
  return std::clamp(12 * triples / std::pow(2 * pairs, 1.5), 1e-3, 2.0);
}

}  // namespace

std::string timing_figures(const LastFit& fit, const Folded& folded) {
  if (!fit.is_fitted()) return "";
  const TimingModel& model = fit.model;
  const auto [first, last] = std::ranges::minmax(folded.emitted_seconds);
  Range days{model.epoch.days() + first / kSecondsPerDay,
             model.epoch.days() + last / kSecondsPerDay};
  std::string figures = residual_figure(fit, folded, days);
  if (model.start && model.finish) {
    days = {std::max(days.low, model.start->days()), std::min(days.high, model.finish->days())};
  }
  if (fit.spin_noise) {
    figures += wander_figure(days, 2, "turns ahead", "Timing noise, less a steady spin-down",
                             [&](Mjd date) { return model.spin[0] * model.phase_waves.at(date); });
  }
  if (fit.orbit_noise && model.orbit) {
    std::vector<double> rates = model.orbit->frequency;
    const double hertz = std::exchange(rates[0], 0);
    figures += wander_figure(days, 1, "seconds late", "The ascending node, against a steady orbit",
                             [&, epoch = model.orbit->epoch](Mjd date) {
                               return -cycles_after(date - epoch, rates) / hertz;
                             });
  }
  return figures;
}

std::string statistic_figure(const Findings& findings, const UnitPhotons& photons) {
  const SearchSummary& summary = findings.search.summary;
  std::vector<double> scores;
  scores.reserve(findings.candidates.size());
  for (const Candidate& candidate : findings.candidates) scores.push_back(candidate.signal.s);
  if (scores.size() < 2 || summary.cells < 1) return "";
  std::ranges::sort(scores, std::greater());

  constexpr Range kLogCounts{-3, 2};
  const double skewness = skewness_of(summary, photons);
  std::vector<Chart::Point> noise;
  Range extent{scores.back(), scores.front()};
  for (int i = 0; i <= 20; ++i) {
    const double log_count = kLogCounts.low + kLogCounts.width() * i / 20;
    const double chance = std::pow(10, log_count) / summary.cells;
    if (chance > 0.5) break;
    noise.push_back({noise_level(chance, skewness), log_count});
    extent = hull(extent, {noise.back().x, noise.back().x});
  }
  const double margin = extent.width() / 20;
  Chart chart({"S", {extent.low - margin, extent.high + margin}},
              {"log10 of the number that reach it", kLogCounts});
  chart.line(noise, "model");
  for (std::size_t i = 0; i < std::min<std::size_t>(scores.size(), 100); ++i) {
    chart.dot({scores[i], std::log10(i + 1)});
  }
  return chart.figure("S of the candidates (dots), and a model of noise (dashed)");
}

}  // namespace spinseek
