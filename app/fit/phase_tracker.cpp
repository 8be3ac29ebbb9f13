#include "app/fit/phase_tracker.h"

#include <algorithm>

#include "app/fit/prior_grid.h"
#include "base/stop_point.h"

namespace spinseek {
namespace {

constexpr std::size_t kMostSolutions = 64;
constexpr double kScoreMargin = 11;  // a solution this far below the best is dropped
constexpr double kGridSigmas = 3.6;
constexpr double kGridStep = 1.5;    // in widths of the likelihood's peak
constexpr double kMostPhases = 4e7;  // the most that a block's grid may try

double rough_log_likelihood(const std::uint32_t* turns, const std::uint32_t* shifts,
                            const VectorXd& weights, const PulseTemplate& pulse) {
  constexpr Index kFactors = 64;
  const double* excess = pulse.excess_table().data();
  double sum = 0;
  for (Index first = 0; first < weights.size(); first += kFactors) {
    double product = 1;
    for (Index j = first; j < std::min(first + kFactors, weights.size()); ++j) {
      product *= 1 + weights[j] * excess[(turns[j] + shifts[j]) >> (32 - PulseTemplate::kBinBits)];
    }
    sum += std::log(product);
  }
  return sum;
}

struct Branch {
  double score = 0;
  Index solution = 0;
  Index point = 0;
  VectorXd move{};  // along the block's axes, in units of the prior
};

void keep_best(std::vector<Branch>& branches, std::size_t most) {
  most = std::min(most, branches.size());
  std::ranges::partial_sort(branches, branches.begin() + static_cast<Index>(most), std::greater(),
                            &Branch::score);
  const double least = branches[0].score - kScoreMargin;
  while (most > 1 && branches[most - 1].score < least) --most;
  branches.resize(most);
}

}  // namespace

void PhaseTracker::add_terms(const VectorXd& sigmas) {
  const Index count = root_.rows() + sigmas.size();
  root_.conservativeResizeLike(MatrixXd::Zero(count, count));
  root_.diagonal().tail(sigmas.size()) = sigmas;
  whitened_.conservativeResizeLike(MatrixXd::Zero(count, 1));
  scores_.resize(1);
}

bool PhaseTracker::take(const PhotonBlock& block, const PulseTemplate& pulse) {
  // 1. Find the axes that this block measures, in units in which the prior is a unit Gaussian.
  // Along an axis with the Fisher information I, the posterior's precision is 1 + I.
  const VectorXd& weights = block.weights;
  const Index photons = weights.size();
  const VectorXd information = weights.unaryExpr([&](double w) { return pulse.information(w); });
  const MatrixXd spread = block.slopes * root_;
  const auto [axes, squares] = main_axes(information.cwiseSqrt().asDiagonal() * spread);
  const MatrixXd shapes = spread * axes;
  const VectorXd precision = squares.array() + 1;

  // 2. Score each solution on a grid along them. A peak of the likelihood is √(gain / I) wide.
  const double gain = weights.unaryExpr([&](double w) { return pulse.gain(w); }).sum();
  const VectorXd steps = kGridStep * (gain / squares.array()).sqrt();
  const MatrixXd points =
      points_in_ball(steps, kGridSigmas, kMostPhases / static_cast<double>(photons + 100));
  const Index count = points.cols();
  if (count == 0) return false;

  const Index solutions =
      std::clamp<Index>(static_cast<Index>(kMostPhases) / (count * photons), 1, whitened_.cols());
  const MatrixXd turns = (spread * whitened_.leftCols(solutions)).colwise() + block.turns;
  const std::vector<std::uint32_t> fixed = wrapped(turns);
  std::vector<Branch> branches;
  double best = -1e300;
  for (Index point = 0; point < count; ++point) {
    stop_point();
    const std::vector<std::uint32_t> shifts = wrapped(shapes * points.col(point));
    const double prior = points.col(point).squaredNorm() / 2;
    for (Index i = 0; i < solutions; ++i) {
      const double score = scores_[i] - prior +
                           rough_log_likelihood(&fixed[i * photons], shifts.data(), weights, pulse);
      best = std::max(best, score);
      if (score > best - kScoreMargin) branches.push_back({score, i, point});
    }
  }
  if (branches.empty()) return false;
  keep_best(branches, 3 * kMostSolutions);

  // 3. Take Newton steps from the best points of the grid.
  VectorXd phases(photons);
  VectorXd gradients(photons);
  for (Branch& branch : branches) {
    VectorXd move = points.col(branch.point);
    branch.score = -1e300;
    for (int step = 0; step < 4; ++step) {
      phases.noalias() = shapes * move;
      phases += turns.col(branch.solution);
      const double score = scores_[branch.solution] - move.squaredNorm() / 2 +
                           pulse.log_likelihood(span_of(phases), span_of(weights));
      const double gained = score - branch.score;
      if (gained > 0) std::tie(branch.score, branch.move) = std::pair(score, move);
      if (!(gained > 0.05)) break;
      for (Index j = 0; j < photons; ++j) gradients[j] = pulse.gradient(phases[j], weights[j]);
      move += (shapes.transpose() * gradients - move).cwiseQuotient(precision);
    }
  }
  keep_best(branches, branches.size());

  // 4. Narrow the covariance, pay Occam's factor, and drop solutions within 2σ of a better one.
  const VectorXd narrowing = precision.cwiseSqrt();
  const double log_occam = narrowing.array().log().sum();
  const MatrixXd along = axes.transpose() * whitened_;
  MatrixXd solutions_kept(whitened_.rows(), kMostSolutions);
  scores_.clear();
  for (const Branch& branch : branches) {
    const VectorXd old = along.col(branch.solution);
    const VectorXd whitened =
        whitened_.col(branch.solution) + axes * ((old + branch.move).cwiseProduct(narrowing) - old);
    const Index kept = std::ssize(scores_);
    if (kept > 0 &&
        (solutions_kept.leftCols(kept).colwise() - whitened).colwise().squaredNorm().minCoeff() < 4)
      continue;
    solutions_kept.col(kept) = whitened;
    scores_.push_back(branch.score - log_occam);
    if (scores_.size() == kMostSolutions) break;
  }
  whitened_ = solutions_kept.leftCols(std::ssize(scores_));
  const MatrixXd narrowed = root_ * axes * (1 - narrowing.array().inverse()).matrix().asDiagonal();
  root_.noalias() -= narrowed * axes.transpose();
  return true;
}

}  // namespace spinseek
