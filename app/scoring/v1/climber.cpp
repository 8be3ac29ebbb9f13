#include "app/scoring/v1/climber.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace spinseek::v1 {
namespace {

constexpr double kLongestStep = 2;  // in arms of the cross

// The fractional parts of the roots of the primes. Their multiples fill a cube evenly.
constexpr std::array<u32, kParameterCount> kIrrationals{
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab};

}  // namespace

Climber::Climber(const Parameters& start, const Matrix& metric, Freedom freedom)
    : freedom_(std::move(freedom)),
      guess_(start),
      best_(start),
      best_merit_(std::numeric_limits<double>::lowest()) {
  Matrix own = metric.picked(freedom_.free);
  for (std::size_t k = 0; k < own.size(); ++k) {
    // However flat the peak, no axis is longer than its range.
    const double width = freedom_.ranges[freedom_.free[k]].width();
    if (width * width > 0) own(k, k) += 1 / (width * width);
  }
  axes_ = lower_inverse(reverse_cholesky(own));
}

Parameters Climber::moved(const std::vector<double>& distances) const {
  constexpr double kLargestChange = 1e12;  // only a singular metric gives more
  Parameters at = guess_;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    double change = 0;
    for (std::size_t k = 0; k <= i; ++k) change += axes_(i, k) * distances[k];
    if (std::abs(change) < kLargestChange) at[freedom_.free[i]] += change;
  }
  return at;
}

const std::vector<Parameters>& Climber::hops(std::vector<Parameters> places) {
  arm_ = 0;
  points_ = std::move(places);
  return points_;
}

const std::vector<Parameters>& Climber::scatter(u32 points, double radius) {
  arm_ = 0;
  points_.assign(1, guess_);
  std::vector<double> distances(axes_.size());
  if (distances.empty()) return points_;
  // A cube whose points lie at this radius, as a root mean square.
  const double half_side = radius * std::sqrt(3 / static_cast<double>(distances.size()));
  for (u32 i = 1; i < points; ++i) {
    for (std::size_t k = 0; k < distances.size(); ++k) {
      distances[k] = half_side * static_cast<i32>(i * kIrrationals[k]) * 0x1p-31;
    }
    points_.push_back(moved(distances));
  }
  return points_;
}

const std::vector<Parameters>& Climber::cross(double arm) {
  arm_ = arm;
  points_.assign(1, guess_);
  std::vector<double> distances(axes_.size());
  for (double& distance : distances) {
    for (const double side : {arm, -arm}) {
      distance = side;
      points_.push_back(moved(distances));
    }
    distance = 0;
  }
  return points_;
}

double Climber::penalty(const Parameters& at) const {
  double sum = 0;
  for (const std::size_t i : freedom_.free) {
    const Range& range = freedom_.ranges[i];
    if (range.fixed()) continue;
    const double beyond =
        2 * std::max({range.low - at[i], at[i] - range.high, 0.0}) / range.width();
    sum += beyond * beyond;
  }
  return freedom_.price * sum;
}

// The metric has made the axes independent, so each gets a parabola of its own.
Parameters Climber::top_of_cross(const std::vector<double>& merits) const {
  std::vector<double> distances(axes_.size());
  for (std::size_t k = 0; k < distances.size(); ++k) {
    const double slope = (merits[2 * k + 1] - merits[2 * k + 2]) / 2;
    const double bend = 2 * merits[0] - merits[2 * k + 1] - merits[2 * k + 2];
    const double limit = std::max(bend, std::abs(slope) / kLongestStep);
    distances[k] = limit > 0 ? arm_ * slope / limit : 0;
  }
  return moved(distances);
}

void Climber::take(std::span<const double> scores) {
  std::vector<double> merits(points_.size());
  for (std::size_t i = 0; i < merits.size(); ++i) merits[i] = scores[i] - penalty(points_[i]);
  const bool guess_was_good = merits[0] >= best_merit_;
  for (std::size_t i = 0; i < merits.size(); ++i) {
    if (merits[i] > best_merit_) {
      best_merit_ = merits[i];
      best_score_ = scores[i];
      best_ = points_[i];
    }
  }
  guess_ = arm_ > 0 && guess_was_good ? top_of_cross(merits) : best_;
}

}  // namespace spinseek::v1
