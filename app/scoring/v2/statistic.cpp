#include "app/scoring/v2/statistic.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "kernels/backend/units.h"
#include "kernels/cpu/emission_times.h"

namespace spinseek::v2 {
namespace {

constexpr double kTwoPi = 2 * std::numbers::pi;
constexpr u32 kMetricPairs = 512;  // the metric only shapes the moves, so it may be rough
constexpr Ticks kSegmentsPerWindow = 5;
constexpr u32 kCircleBits = 11;
// Noise has about these heights at the top of a peak.
constexpr double kLeastS = 4;
constexpr double kLeastPower = 8;

struct Sum {
  double real = 0;
  double imaginary = 0;

  void add(const Sum& more, double weight) {
    real += weight * more.real;
    imaginary += weight * more.imaginary;
  }
  double dot(const Sum& other) const { return real * other.real + imaginary * other.imaginary; }
  double cross(const Sum& other) const { return real * other.imaginary - imaginary * other.real; }
};

class Circle {
 public:
  Circle() {
    for (u32 place = 0; place < points_.size(); ++place) {
      const Turns phase = (2 * place + 1) << (31 - kCircleBits);
      points_[place] = {fixed_cosine(phase, 30) * 0x1p-30, fixed_sine(phase, 30) * 0x1p-30};
    }
  }
  const Sum& operator[](Turns phase) const { return points_[phase >> (32 - kCircleBits)]; }

 private:
  std::array<Sum, 1 << kCircleBits> points_;
};

const Circle& unit_circle() {
  static const Circle circle;
  return circle;
}

// The sum of each photon's pull times the derivatives of its phase.
Parameters gradient_of(std::span<const Photon> photons, std::span<const double> pulls,
                       const Parameters& at, const Template& where) {
  const Circle& circle = unit_circle();
  Parameters sums{};
  for (std::size_t j = 0; j < photons.size(); ++j) {
    const double seconds = to_seconds(photons[j].arrival);
    sums[kF0] += pulls[j] * seconds;
    sums[kF1] += pulls[j] * seconds * seconds;
    sums[kEast] += pulls[j] * photons[j].east;
    sums[kNorth] += pulls[j] * photons[j].north;
    if (where.orbit_frequency == 0) continue;
    const Sum& orbit = circle[where.orbit_phase + static_cast<Turns>(mul_high_i64(
                                                      where.orbit_frequency, photons[j].arrival))];
    sums[kA1] += pulls[j] * orbit.imaginary;
    sums[kFb] += pulls[j] * orbit.real * (seconds - at[kTasc]);
    sums[kTasc] += pulls[j] * orbit.real;
  }
  const double hertz = at[kF0];
  const double per_orbit = -kTwoPi * hertz * at[kA1];
  const Parameters factors{1,      0.5,       hertz * 0x1p-21,     hertz * 0x1p-21,
                           -hertz, per_orbit, -per_orbit * at[kFb]};
  for (std::size_t i = 0; i < kParameterCount; ++i) sums[i] *= factors[i];
  return sums;
}

}  // namespace

Statistic::Statistic(std::span<const Photon> photons, Ticks window, u32 harmonics)
    : photons_(photons), harmonics_(harmonics), sample_(photons, window, kMetricPairs) {
  for (const Photon& photon : photons)
    squares_ += static_cast<double>(photon.weight) * photon.weight;
  if (harmonics == 0) cut_segments(window);
}

Statistic Statistic::semicoherent(std::span<const Photon> photons, Ticks window) {
  return {photons, window, 0};
}

Statistic Statistic::coherent(std::span<const Photon> photons, u32 harmonics) {
  return {photons, coherent_window(photons), harmonics};
}

double Statistic::clear_score() const { return harmonics_ == 0 ? 14 : 100; }

void Statistic::cut_segments(Ticks window) {
  const u64 length = std::max<Ticks>(window / kSegmentsPerWindow, 1);
  std::vector<u64> numbers;
  std::vector<double> squares;
  double pairs = 0;
  for (u32 j = 0; j < photons_.size(); ++j) {
    const u64 number = (static_cast<u64>(photons_[j].arrival) - photons_.front().arrival) / length;
    if (numbers.empty() || numbers.back() != number) {
      numbers.push_back(number);
      squares.push_back(0);
      segments_.emplace_back();
    }
    const double square = static_cast<double>(photons_[j].weight) * photons_[j].weight;
    pairs += 2 * square * squares.back();
    squares.back() += square;
    segments_.back().end = j + 1;
  }
  u32 first = 0;
  u32 end = 0;
  for (u32 s = 0; s < segments_.size(); ++s) {
    while (numbers[first] + kSegmentsPerWindow / 2 < numbers[s]) ++first;
    while (end < numbers.size() && numbers[end] <= numbers[s] + kSegmentsPerWindow / 2) ++end;
    segments_[s].first_neighbour = first;
    segments_[s].end_neighbour = end;
    for (u32 other = first; other < s; ++other) pairs += 2 * squares[s] * squares[other];
  }
  spread_ = std::sqrt(std::max(pairs, 1.0));
}

Reading Statistic::read(const Parameters& at) const {
  const FollowPoint point = to_follow_point(at);
  std::vector<Ticks> emitted(photons_.size());
  cpu::emission_times(photons_, point.where, emitted.data());
  std::vector<Turns> phases(photons_.size());
  std::ranges::transform(emitted, phases.begin(),
                         [&](Ticks time) { return spin_phase(time, point); });
  std::vector<double> pulls(photons_.size());
  Reading reading = harmonics_ == 0 ? read_s(phases, pulls) : read_h(phases, pulls);
  reading.gradient = gradient_of(photons_, pulls, at, point.where);
  return reading;
}

Reading Statistic::read_s(std::span<const Turns> phases, std::vector<double>& pulls) const {
  const Circle& circle = unit_circle();
  std::vector<Sum> sums(segments_.size());
  for (u32 s = 0, j = 0; s < segments_.size(); ++s) {
    for (; j < segments_[s].end; ++j) sums[s].add(circle[phases[j]], photons_[j].weight);
  }
  double total = 0;
  for (u32 s = 0, j = 0; s < segments_.size(); ++s) {
    Sum around;
    for (u32 other = segments_[s].first_neighbour; other < segments_[s].end_neighbour; ++other) {
      around.add(sums[other], 1 / spread_);
    }
    total += sums[s].dot(around);
    for (; j < segments_[s].end; ++j) {
      pulls[j] = 2 * kTwoPi * photons_[j].weight * circle[phases[j]].cross(around);
    }
  }
  const double s = total - squares_ / spread_;
  return {s, {}, std::max(s, kLeastS), std::max(s, kLeastS)};
}

Reading Statistic::read_h(std::span<const Turns> phases, std::vector<double>& pulls) const {
  const Circle& circle = unit_circle();
  const double scale = 2 / std::max(squares_, 1.0);
  std::array<Sum, SS_MAX_HARMONICS> sums{};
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
    double pull = 0;
    for (u32 n = 0; n < best_harmonics; ++n)
      pull += (n + 1) * circle[(n + 1) * phases[j]].cross(sums[n]);
    pulls[j] = 2 * kTwoPi * scale * photons_[j].weight * pull;
  }
  best.height = std::max(best.height, kLeastPower);
  best.curvature = std::max(best.curvature, kLeastPower);
  return best;
}

}  // namespace spinseek::v2
