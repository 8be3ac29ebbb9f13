#include "app/scoring/v2/climb.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace spinseek::v2 {
namespace {

constexpr double kLongestMove = 0.5;  // in mismatch, at the harmonics that count
// A parameter moves little if its range is much narrower than a peak.
constexpr double kDamping = 0.5;

using Pins = std::array<std::optional<double>, kParameterCount>;

// The move that makes the most of `pull` by the metric, given the moves that are pinned.
Parameters solve(const Matrix& metric, Parameters pull, const Pins& pins) {
  Parameters move{};
  std::vector<std::size_t> free;
  for (std::size_t a = 0; a < kParameterCount; ++a) {
    move[a] = pins[a].value_or(0);
    if (!pins[a] && metric(a, a) > 0) free.push_back(a);
    for (std::size_t b = 0; b < kParameterCount; ++b) pull[b] -= metric(b, a) * move[a];
  }
  const Matrix inverse = symmetric_inverse(metric.picked(free));
  for (std::size_t row = 0; row < free.size(); ++row) {
    for (std::size_t column = 0; column < free.size(); ++column) {
      move[free[row]] += inverse(row, column) * pull[free[column]];
    }
  }
  return move;
}

double mismatch_of(const Matrix& metric, const Parameters& move) {
  double sum = 0;
  for (std::size_t a = 0; a < kParameterCount; ++a) {
    for (std::size_t b = 0; b < kParameterCount; ++b) sum += move[a] * metric(a, b) * move[b];
  }
  return sum;
}

class Climber {
 public:
  Climber(const Statistic& statistic, const Parameters& start, const Box& ranges)
      : metric_(statistic.metric(start)), ranges_(ranges) {}

  // With only the parameters that are fixed put right.
  Parameters settled(const Parameters& at) const { return moved(at, metric_, {}, false); }

  // The next place to read, and the part of the height that it should gain.
  std::pair<Parameters, double> next(const Parameters& at, const Reading& reading, double share,
                                     bool confined) const {
    Matrix metric = metric_;
    Parameters pull{};
    Pins fixed;
    for (std::size_t a = 0; a < kParameterCount; ++a) {
      const double width = ranges_[a].width();
      pull[a] = reading.gradient[a] / (2 * reading.curvature);
      if (width > 0) {
        metric(a, a) += kDamping / (reading.curvature * width * width) + 1e-12 * metric(a, a);
      } else {
        fixed[a] = 0;
      }
    }
    const double sharpness = reading.curvature / reading.height;
    const double whole = sharpness * mismatch_of(metric, solve(metric, pull, fixed));
    if (whole > kLongestMove) share *= std::sqrt(kLongestMove / whole);
    for (double& part : pull) part *= share;

    const Parameters to = moved(at, metric, pull, confined);
    Parameters move{};
    for (std::size_t a = 0; a < kParameterCount; ++a) move[a] = to[a] - at[a];
    return {to, sharpness * mismatch_of(metric, move)};
  }

  bool holds(const Parameters& at) const {
    return std::ranges::equal(ranges_, at, [](Range range, double x) { return range.holds(x); });
  }

 private:
  // Pins each parameter that would leave its range to the edge, and lets the others make up for it.
  Parameters moved(const Parameters& at, const Matrix& metric, const Parameters& pull,
                   bool confined) const {
    Pins pins;
    Pins edges;
    const auto pin = [&](std::size_t a, double value) {
      edges[a] = value;
      pins[a] = value - at[a];
    };
    for (std::size_t a = 0; a < kParameterCount; ++a) {
      if (ranges_[a].fixed()) pin(a, ranges_[a].low);
    }
    for (;;) {
      const Parameters move = solve(metric, pull, pins);
      Parameters to{};
      bool inside = true;
      for (std::size_t a = 0; a < kParameterCount; ++a) {
        to[a] = edges[a].value_or(std::isfinite(at[a] + move[a]) ? at[a] + move[a] : at[a]);
        if (confined && inside && !ranges_[a].holds(to[a])) {
          pin(a, std::clamp(to[a], ranges_[a].low, ranges_[a].high));
          inside = false;
        }
      }
      if (inside) return to;
    }
  }

  Matrix metric_;
  Box ranges_;
};

}  // namespace

Summit climb(const Statistic& statistic, const Parameters& start, const Box& ranges,
             Effort effort) {
  const Climber climber(statistic, start, ranges);
  Parameters at = climber.settled(start);
  Reading best = statistic.read(at);
  double share = 1;
  for (u32 readings = 1;; ++readings) {
    const bool confined = best.score < statistic.clear_score();
    const bool strayed = confined && !climber.holds(at);
    const auto [next, gain] = climber.next(at, best, share, confined);
    if (!strayed && (readings >= effort.readings || !(gain >= effort.tolerance))) break;
    const Reading reading = statistic.read(next);
    if (strayed || reading.score > best.score) {
      at = next;
      best = reading;
    } else {
      share /= 2;
    }
  }
  return {at, best.score};
}

}  // namespace spinseek::v2
