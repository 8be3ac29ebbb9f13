// The fit's names for Eigen's types, and conversions between those and the standard library's.
#pragma once

#include <Eigen/Core>
#include <span>

namespace spinseek {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

inline std::span<const double> span_of(const VectorXd& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

inline VectorXd vector_of(std::span<const double> values) {
  return VectorXd::Map(values.data(), std::ssize(values));
}

}  // namespace spinseek
