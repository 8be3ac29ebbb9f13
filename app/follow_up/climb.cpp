#include "app/follow_up/climb.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace spinseek::follow {
namespace {

constexpr double kLongestMove = 0.5;  // in mismatch, at the harmonics that count
// A parameter moves little if its range is much narrower than a peak.
constexpr double kDamping = 0.5;

using Pins = std::array<std::optional<double>, kTermCount>;

// Returns the Newton step for this gradient and metric, with the pinned parameters' steps given.
Point solve(const Matrix& metric, Point gradient, const Pins& pins) {
  Point move{};
  std::vector<std::size_t> free;
  for (std::size_t a = 0; a < kTermCount; ++a) {
    move[a] = pins[a].value_or(0);
    if (!pins[a] && metric(a, a) > 0) free.push_back(a);
    for (std::size_t b = 0; b < kTermCount; ++b) gradient[b] -= metric(b, a) * move[a];
  }
  const Matrix inverse = symmetric_inverse(metric.picked(free));
  for (std::size_t row = 0; row < free.size(); ++row) {
    for (std::size_t column = 0; column < free.size(); ++column) {
      move[free[row]] += inverse(row, column) * gradient[free[column]];
    }
  }
  return move;
}

double mismatch_of(const Matrix& metric, const Point& move) {
  double sum = 0;
  for (std::size_t a = 0; a < kTermCount; ++a) {
    for (std::size_t b = 0; b < kTermCount; ++b) sum += move[a] * metric(a, b) * move[b];
  }
  return sum;
}

class Climber {
 public:
  Climber(const Statistic& statistic, const Point& start, const Ranges& ranges)
      : metric_(statistic.metric(start)), ranges_(ranges) {}

  // Sets the fixed parameters to their values, and leaves the others.
  Point settled(const Point& at) const { return moved(at, metric_, {}, false); }

  // Returns the next point to evaluate, and the share of the height that it should gain.
  std::pair<Point, double> next(const Point& at, const Reading& reading, double share,
                                bool confined) const {
    Matrix metric = metric_;
    Point gradient{};
    Pins fixed;
    for (std::size_t a = 0; a < kTermCount; ++a) {
      const double width = ranges_[a].width();
      gradient[a] = reading.gradient[a] / (2 * reading.curvature);
      if (width > 0) {
        metric(a, a) += kDamping / (reading.curvature * width * width) + 1e-12 * metric(a, a);
      } else {
        fixed[a] = 0;
      }
    }
    const double sharpness = reading.curvature / reading.height;
    const double whole = sharpness * mismatch_of(metric, solve(metric, gradient, fixed));
    if (whole > kLongestMove) share *= std::sqrt(kLongestMove / whole);
    for (double& part : gradient) part *= share;

    const Point to = moved(at, metric, gradient, confined);
    Point move{};
    for (std::size_t a = 0; a < kTermCount; ++a) move[a] = to[a] - at[a];
    return {to, sharpness * mismatch_of(metric, move)};
  }

  bool holds(const Point& at) const {
    return std::ranges::equal(ranges_, at, [](Range range, double x) { return range.holds(x); });
  }

 private:
  // Pins each parameter that would leave its range to the edge, and lets the others make up for it.
  Point moved(const Point& at, const Matrix& metric, const Point& gradient, bool confined) const {
    Pins pins;
    Pins edges;
    const auto pin = [&](std::size_t a, double value) {
      edges[a] = value;
      pins[a] = value - at[a];
    };
    for (std::size_t a = 0; a < kTermCount; ++a) {
      if (ranges_[a].fixed()) pin(a, ranges_[a].low);
    }
    for (;;) {
      const Point move = solve(metric, gradient, pins);
      Point to{};
      bool inside = true;
      for (std::size_t a = 0; a < kTermCount; ++a) {
        to[a] = edges[a].value_or(std::isfinite(at[a] + move[a]) ? at[a] + move[a] : at[a]);
        if (confined && inside && !ranges_[a].holds(to[a])) {
          pin(a, std::clamp(to[a], ranges_[a].low, ranges_[a].high));
          inside = false;
        }
      }
      // Beyond this the phases would be those of another f1, however bright the signal is.
      if (inside && !kWidestF1.holds(to[kF1])) {
        pin(kF1, std::clamp(to[kF1], kWidestF1.low, kWidestF1.high));
        inside = false;
      }
      if (inside) return to;
    }
  }

  Matrix metric_;
  Ranges ranges_;
};

}  // namespace

Summit climb(const Statistic& statistic, const Point& start, const Ranges& ranges, Effort effort) {
  const Climber climber(statistic, start, ranges);
  Point at = climber.settled(start);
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

}  // namespace spinseek::follow
