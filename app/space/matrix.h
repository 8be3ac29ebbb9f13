// Small square matrices. Results depend on their bits, so they use only correctly rounded
// operations, in a fixed order.
#pragma once

#include <cstddef>
#include <vector>

namespace spinseek {

class Matrix {
 public:
  explicit Matrix(std::size_t size = 0) : size_(size), values_(size * size) {}

  std::size_t size() const { return size_; }
  double& operator()(std::size_t row, std::size_t column) { return values_[row * size_ + column]; }
  double operator()(std::size_t row, std::size_t column) const {
    return values_[row * size_ + column];
  }

  void add_to_diagonal(double value);
  Matrix times(double factor) const;
  // Only these rows and columns, in this order.
  Matrix picked(const std::vector<std::size_t>& indices) const;
  // With row and column i both multiplied by factors[i].
  Matrix scaled(const std::vector<double>& factors) const;

 private:
  std::size_t size_;
  std::vector<double> values_;
};

// The lower triangular L with LᵀL = `symmetric`. Then L(k, k) measures a step in coordinate k when
// the later ones are free to make up for it. A singular matrix gives tiny diagonal entries.
Matrix reverse_cholesky(const Matrix& symmetric);

Matrix lower_inverse(const Matrix& lower);
Matrix symmetric_inverse(const Matrix& symmetric);

}  // namespace spinseek
