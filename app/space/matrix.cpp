#include "app/space/matrix.h"

#include <algorithm>
#include <cmath>

namespace spinseek {

void Matrix::add_to_diagonal(double value) {
  for (std::size_t i = 0; i < size_; ++i) (*this)(i, i) += value;
}

Matrix Matrix::times(double factor) const {
  Matrix result = *this;
  for (double& value : result.values_) value *= factor;
  return result;
}

Matrix Matrix::picked(const std::vector<std::size_t>& indices) const {
  Matrix result(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    for (std::size_t j = 0; j < indices.size(); ++j) result(i, j) = (*this)(indices[i], indices[j]);
  }
  return result;
}

Matrix Matrix::scaled(const std::vector<double>& factors) const {
  Matrix result = *this;
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t j = 0; j < size_; ++j) result(i, j) *= factors[i] * factors[j];
  }
  return result;
}

Matrix reverse_cholesky(const Matrix& symmetric) {
  constexpr double kRoundingError = 1e-14;
  constexpr double kTiniest = 1e-200;
  const std::size_t size = symmetric.size();
  Matrix lower(size);
  for (std::size_t k = size; k-- > 0;) {
    for (std::size_t j = k + 1; j-- > 0;) {
      double rest = symmetric(k, j);
      for (std::size_t i = k + 1; i < size; ++i) rest -= lower(i, k) * lower(i, j);
      lower(k, j) = j == k ? std::sqrt(std::max({rest, kRoundingError * symmetric(k, k), kTiniest}))
                           : rest / lower(k, k);
    }
  }
  return lower;
}

Matrix lower_inverse(const Matrix& lower) {
  Matrix inverse(lower.size());
  for (std::size_t j = 0; j < lower.size(); ++j) {
    for (std::size_t k = j; k < lower.size(); ++k) {
      double rest = k == j ? 1 : 0;
      for (std::size_t i = j; i < k; ++i) rest -= lower(k, i) * inverse(i, j);
      inverse(k, j) = rest / lower(k, k);
    }
  }
  return inverse;
}

Matrix symmetric_inverse(const Matrix& symmetric) {
  const Matrix root = lower_inverse(reverse_cholesky(symmetric));
  Matrix inverse(root.size());
  for (std::size_t i = 0; i < root.size(); ++i) {
    for (std::size_t j = 0; j < root.size(); ++j) {
      for (std::size_t k = 0; k < root.size(); ++k) inverse(i, j) += root(i, k) * root(j, k);
    }
  }
  return inverse;
}

}  // namespace spinseek
