#include "app/fit/offset_track.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/stop_point.h"

namespace spinseek {
namespace {

constexpr double kJumpChance = 1e-4;  // in the whole span

using Row = std::vector<double>;

double normalise(Row& row) {
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  for (double& value : row) value /= sum;
  return sum;
}

// A step has the density exp(−|x| / step), which is a recursive filter run each way round the turn.
Row after_step(const Row& row, double step_turns, double jump_chance) {
  const std::size_t size = row.size();
  const double kept = std::exp(-1 / (step_turns * static_cast<double>(size)));
  Row spread(size);
  double up = 0;
  double down = 0;
  for (std::size_t i = 0; i < 2 * size; ++i) {
    const std::size_t back = size - 1 - i % size;
    up = kept * up + row[i % size];
    if (i >= size) spread[i % size] += up;
    if (i >= size) spread[back] += kept * down;
    down = kept * down + row[back];
  }
  normalise(spread);
  for (double& value : spread) value += jump_chance * (1 / static_cast<double>(size) - value);
  return spread;
}

// Calls `each` with every stretch's number and its prior from the stretches before, or after.
// Returns the log evidence.
double sweep(const OffsetGrid& likelihoods, double step_turns, bool is_backward, const auto& each) {
  const std::size_t size = likelihoods.front().size();
  Row prior(size, 1 / static_cast<double>(size));
  double log_evidence = 0;
  for (std::size_t n = 0; n < likelihoods.size(); ++n) {
    stop_point();
    const std::size_t stretch = is_backward ? likelihoods.size() - 1 - n : n;
    each(stretch, prior);
    for (std::size_t i = 0; i < size; ++i) prior[i] *= likelihoods[stretch][i];
    log_evidence += std::log(normalise(prior));
    prior = after_step(prior, step_turns, kJumpChance / static_cast<double>(likelihoods.size()));
  }
  return log_evidence;
}

OffsetGrid posteriors(const OffsetGrid& likelihoods, double step_turns) {
  OffsetGrid all = likelihoods;
  const auto take = [&](std::size_t stretch, Row prior) {
    for (std::size_t i = 0; i < prior.size(); ++i) prior[i] *= all[stretch][i];
    normalise(prior);
    std::ranges::transform(prior, all[stretch].begin(),
                           [](double p) { return static_cast<float>(p); });
  };
  sweep(likelihoods, step_turns, false, take);
  sweep(likelihoods, step_turns, true, take);
  return all;
}

}  // namespace

OffsetGrid track_offsets(OffsetGrid log_likelihoods) {
  // These are nats: by how much offset 0 is preferred to half a turn, and the most that one stretch
  // can say against an offset.
  constexpr double kPreference = 6;
  constexpr float kDeepest = 60;
  constexpr double kAnchorTurns = 0.15;
  const auto top_of = [](const std::vector<float>& row) { return std::ranges::max(row); };
  const std::size_t anchor =
      std::ranges::max_element(log_likelihoods, {}, top_of) - log_likelihoods.begin();
  OffsetGrid& likelihoods = log_likelihoods;
  for (std::vector<float>& row : likelihoods) {
    const float top = top_of(row);
    for (float& value : row) value = std::exp(std::max(value - top, -kDeepest));
  }
  const double step =
      std::ranges::max(std::array{1e-4, 0.001, 0.003, 0.01, 0.03, 0.1}, {}, [&](double turns) {
        return sweep(likelihoods, turns, false, [](std::size_t, const Row&) {});
      });

  // The clearest stretch is tied to its likeliest peak, and so decides for the others.
  const std::vector<float> posterior = posteriors(likelihoods, step)[anchor];
  const auto size = static_cast<double>(posterior.size());
  Row merits;
  for (const float chance : posterior) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(merits.size()) / size;
    merits.push_back(chance * std::exp(kPreference / 2 * std::cos(angle)));
  }
  const auto chosen = static_cast<double>(std::ranges::max_element(merits) - merits.begin());
  for (std::size_t i = 0; i < posterior.size(); ++i) {
    if (std::abs(std::remainder((static_cast<double>(i) - chosen) / size, 1)) > kAnchorTurns)
      likelihoods[anchor][i] = 0;
  }
  return posteriors(likelihoods, step);
}

}  // namespace spinseek
