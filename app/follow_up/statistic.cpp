#include "app/follow_up/statistic.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include "app/follow_up/axes.h"

namespace spinseek::follow {
namespace {

constexpr u32 kMetricPairs = 512;  // the metric only shapes the moves, so it may be rough
// Noise has about these heights at the top of a peak.
constexpr double kLeastS = 4;
constexpr double kLeastPower = 8;

// This sums a series, since a library's logarithm differs by machine.
double logarithm(double value) {
  int exponent = 0;
  const double fraction = 2 * std::frexp(value, &exponent);
  const double ratio = (fraction - 1) / (fraction + 1);
  double sum = 0;
  for (int odd = 25; odd > 0; odd -= 2) sum = 1.0 / odd + ratio * ratio * sum;
  return 2 * ratio * sum + (exponent - 1) * std::numbers::ln2;
}

}  // namespace

Ticks span_of(std::span<const Photon> photons) {
  const u64 span = static_cast<u64>(photons.back().arrival) - photons.front().arrival;
  return static_cast<Ticks>(std::min<u64>(span, std::numeric_limits<Ticks>::max() / 2));
}

Statistic::Statistic(std::span<const Photon> photons, Reach reach, u32 harmonics, std::size_t terms)
    : photons_(photons),
      harmonics_(harmonics),
      terms_(terms),
      spacing_(reach.comb_width == 0 ? 0 : reach.spacing),
      pairs_(photons, reach),
      sample_(pairs_.draw(kMetricPairs)),
      spread_(std::sqrt(std::max(pairs_.pair_squares(), 1.0))) {
  if (terms == kParameterCount) return;
  const WanderBasis basis(photons);
  legendre_.reserve(photons.size());
  for (const Photon& photon : photons) legendre_.push_back(basis.legendre(photon.arrival));
}

// This assumes that five harmonics share the power, and that a photon is pulsed in proportion to
// its weight.
double Statistic::contrast(double h) const {
  double cubes = 0;
  for (const Photon& photon : photons_) {
    const double weight = photon.weight;
    cubes += weight * weight * weight;
  }
  const double squares = std::max(pairs_.squares(), 1.0);
  return std::sqrt(10 * std::max(h, 0.0) / squares) * cubes / squares;
}

Statistic Statistic::semicoherent(std::span<const Photon> photons, Reach reach, std::size_t terms) {
  return {photons, reach, 0, terms};
}

Statistic Statistic::coherent(std::span<const Photon> photons, u32 harmonics, std::size_t terms) {
  return {photons, {2 * span_of(photons)}, harmonics, terms};
}

Matrix Statistic::metric(const Point& at) const {
  const PhaseModel model(at, spacing_, photons_, legendre_);
  Matrix metric(kTermCount);
  for (const auto& [one, other] : sample_) {
    Point change = model.slopes(one);
    const Point start = model.slopes(other);
    for (std::size_t a = 0; a < terms_; ++a) {
      change[a] -= start[a];
      for (std::size_t b = 0; b <= a; ++b) metric(a, b) += change[a] * change[b];
    }
  }
  for (std::size_t a = 0; a < terms_; ++a) {
    for (std::size_t b = 0; b < a; ++b) metric(b, a) = metric(a, b);
  }
  return metric.times(kTwoPi * kTwoPi / 2 / std::max(static_cast<double>(sample_.size()), 1.0));
}

// S is a quadratic form in random phasors, whose eigenvalues are at most the fullest
// neighbourhood's share. This is Chernoff's bound for the worst such form.
double Statistic::minus_ln_p(double s) const {
  const double largest = pairs_.fullest() / spread_;
  if (!(s > 0 && largest > 0)) return 0;
  return (largest * s - logarithm(1 + largest * s)) / (largest * largest);
}

Reading Statistic::read(const Point& at) const {
  const PhaseModel model(at, spacing_, photons_, legendre_);
  const std::vector<Turns> phases = model.phases();
  std::vector<double> phase_gradients(photons_.size());
  Reading reading =
      harmonics_ == 0 ? read_s(phases, phase_gradients) : read_h(phases, phase_gradients);
  reading.gradient = model.sum_of_slopes(phase_gradients);
  return reading;
}

Reading Statistic::read_s(std::span<const Turns> phases,
                          std::vector<double>& phase_gradients) const {
  const Circle& circle = Circle::shared();
  const auto photons_of = [&](std::size_t segment) {
    const auto [first, end] = pairs_.photons_of(segment);
    return std::span(pairs_.order()).subspan(first, end - first);
  };
  std::vector<Phasor> before(pairs_.segments() + 1);  // the sum over all earlier segments
  for (std::size_t s = 0; s < pairs_.segments(); ++s) {
    Phasor sum = before[s];
    for (const u32 j : photons_of(s)) sum.add(circle[phases[j]], photons_[j].weight);
    before[s + 1] = sum;
  }
  double total = 0;
  for (std::size_t s = 0; s < pairs_.segments(); ++s) {
    Phasor around;
    for (const auto [first, end] : pairs_.neighbours_of(s)) {
      around.add(before[end], 1 / spread_);
      around.add(before[first], -1 / spread_);
    }
    total += before[s + 1].dot(around) - before[s].dot(around);
    for (const u32 j : photons_of(s)) {
      phase_gradients[j] = 2 * kTwoPi * photons_[j].weight * circle[phases[j]].cross(around);
    }
  }
  const double s = total - pairs_.squares() / spread_;
  return {s, {}, std::max(s, kLeastS), std::max(s, kLeastS)};
}

Reading Statistic::read_h(std::span<const Turns> phases,
                          std::vector<double>& phase_gradients) const {
  const Circle& circle = Circle::shared();
  const double scale = 2 / std::max(pairs_.squares(), 1.0);
  std::array<Phasor, SS_MAX_HARMONICS> sums{};
  for (std::size_t j = 0; j < photons_.size(); ++j) {
    for (u32 n = 0; n < harmonics_; ++n)
      sums[n].add(circle[(n + 1) * phases[j]], photons_[j].weight);
  }
  Reading best;
  u32 best_harmonics = 0;
  Reading running{4};
  for (u32 n = 0; n < harmonics_; ++n) {
    const double power = scale * sums[n].dot(sums[n]);
    running.score += power - 4;
    running.height += power;
    running.curvature += power * (n + 1) * (n + 1);
    if (n == 0 || running.score > best.score) {
      best = running;
      best_harmonics = n + 1;
    }
  }
  for (std::size_t j = 0; j < photons_.size(); ++j) {
    double gradient = 0;
    for (u32 n = 0; n < best_harmonics; ++n)
      gradient += (n + 1) * circle[(n + 1) * phases[j]].cross(sums[n]);
    phase_gradients[j] = 2 * kTwoPi * scale * photons_[j].weight * gradient;
  }
  best.height = std::max(best.height, kLeastPower);
  best.curvature = std::max(best.curvature, kLeastPower);
  return best;
}

}  // namespace spinseek::follow
