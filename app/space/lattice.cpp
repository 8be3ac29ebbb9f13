#include "app/space/lattice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace spinseek {
namespace {

constexpr double kLeastMetric = 1e-9;
// Rows are staggered, so a place near a face needs points from a little beyond it.
constexpr double kRowOverhang = 0.2;

double squared(double x) { return x * x; }

// Lower triangular, and scaled so that no place is farther than sqrt(mismatch) from a point.
Matrix thinnest_generator(std::size_t dimensions, double mismatch) {
  const auto n = static_cast<double>(dimensions);
  Matrix gram(dimensions);
  for (std::size_t i = 0; i < dimensions; ++i) {
    for (std::size_t j = 0; j < dimensions; ++j) gram(i, j) = (i == j ? 1 : 0) - 1 / (n + 1);
  }
  const double squared_covering_radius = n * (n + 2) / (12 * (n + 1));
  return reverse_cholesky(gram.times(mismatch / squared_covering_radius));
}

double half_extent(const Matrix& root, std::size_t k) {
  double sum = 0;
  for (std::size_t j = 0; j <= k; ++j) sum += std::abs(root(k, j)) / 2;
  return sum;
}

}  // namespace

Lattice::Lattice(const Matrix& metric, double mismatch, bool snug)
    : snug_(snug), order_(metric.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(),
                   [&](std::size_t a, std::size_t b) { return metric(a, a) < metric(b, b); });
  Matrix ordered = metric.picked(order_);
  ordered.add_to_diagonal(kLeastMetric);
  root_ = reverse_cholesky(ordered);
  inverse_ = lower_inverse(root_);

  std::size_t best_flat = 0;
  double best_size = std::numeric_limits<double>::infinity();
  double left = mismatch;
  for (std::size_t flat = 0; flat <= order_.size() && left > 0; ++flat) {
    flatten(flat, mismatch);
    if (size_ <= best_size) {
      best_size = size_;
      best_flat = flat;
    }
    if (flat < order_.size()) left -= squared(half_extent(root_, flat));
  }
  if (best_flat != flat_) flatten(best_flat, mismatch);
}

void Lattice::flatten(std::size_t flat, double mismatch) {
  const std::size_t tiled = order_.size() - flat;
  flat_ = flat;
  half_cell_.clear();
  counts_.assign(order_.size(), 1);
  size_ = 1;
  mean_mismatch_ = 0;
  for (std::size_t k = 0; k < flat; ++k) {
    half_cell_.push_back(half_extent(root_, k));
    mismatch -= squared(half_cell_[k]);
    mean_mismatch_ += squared(half_cell_[k]) / 3;
  }
  if (tiled == 0) return;

  generator_ = thinnest_generator(tiled, mismatch);
  for (std::size_t k = flat; k < order_.size(); ++k) {
    const double& spacing = generator_(k - flat, k - flat);
    // An offset in the earlier coordinates moves this one's best value, perhaps out of the box.
    double width = 1;
    for (std::size_t j = 0; j < k; ++j) width += 2 * std::abs(inverse_(k, j)) * half_cell_[j];
    const double needed = width * root_(k, k) / spacing + (tiled > 1 ? kRowOverhang : 0);
    counts_[k] = std::ceil(needed);
    for (std::size_t j = flat; snug_ && j <= k; ++j)
      generator_(k - flat, j - flat) *= needed / counts_[k];
    size_ *= counts_[k];
    half_cell_.push_back(std::min(spacing / 2, half_extent(root_, k)));
    mean_mismatch_ += spacing * spacing / 12;
  }
}

std::vector<double> Lattice::point(u64 index) const {
  const std::size_t dimensions = order_.size();
  std::vector<double> place(dimensions);
  std::vector<double> whole(dimensions);  // the point's multiples of the generator's columns
  for (std::size_t k = flat_; k < dimensions; ++k) {
    const auto count = static_cast<u64>(counts_[k]);
    const auto in_row = static_cast<double>(index % count);
    index /= count;
    const double spacing = generator_(k - flat_, k - flat_);
    double shift = spacing / 2;
    for (std::size_t j = flat_; j < k; ++j) {
      shift += generator_(k - flat_, j - flat_) * whole[j] - root_(k, j) * place[order_[j]];
    }
    whole[k] = std::ceil(-shift / spacing) + in_row;
    place[order_[k]] = (shift + (whole[k] - counts_[k] / 2) * spacing) / root_(k, k);
  }
  return place;
}

std::vector<double> Lattice::reach() const {
  std::vector<double> reach(order_.size());
  for (std::size_t k = 0; k < order_.size(); ++k) {
    double squares = 0;
    for (std::size_t j = 0; j <= k; ++j) {
      const double half = j < flat_ ? half_cell_[j] : generator_(j - flat_, j - flat_) / 2;
      squares += squared(inverse_(k, j) * half);
    }
    reach[order_[k]] = std::sqrt(squares);
  }
  return reach;
}

}  // namespace spinseek
