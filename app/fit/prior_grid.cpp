#include "app/fit/prior_grid.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "base/stop_point.h"

namespace spinseek {

std::pair<MatrixXd, VectorXd> main_axes(const MatrixXd& rows) {
  constexpr Index kMostAxes = 20;
  constexpr double kLeastSquare = 0.004;
  if (!(rows.squaredNorm() > kLeastSquare)) return {MatrixXd(rows.cols(), 0), VectorXd()};
  // AᵀA and AAᵀ share their eigenvalues, so we solve the smaller one.
  const bool is_wide = rows.rows() < rows.cols();
  const MatrixXd tall = is_wide ? MatrixXd(rows.transpose()) : rows;
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(tall.transpose() * tall);
  const VectorXd& rising = solver.eigenvalues();
  Index count = 0;
  while (count < kMostAxes && rising.head(rising.size() - count).sum() > kLeastSquare) ++count;
  const MatrixXd axes = solver.eigenvectors().rightCols(count).rowwise().reverse();
  return {is_wide ? MatrixXd((tall * axes).colwise().normalized()) : axes,
          rising.tail(count).reverse()};
}

MatrixXd points_in_ball(const VectorXd& steps, double radius, double most) {
  std::vector<double> points;
  Index count = 0;
  VectorXd point = VectorXd::Zero(steps.size());
  const auto fill = [&](const auto& self, Index axis, double room) {
    if (axis == steps.size()) {
      points.insert(points.end(), point.begin(), point.end());
      return static_cast<double>(++count) <= most;
    }
    stop_point();
    const auto reach =
        static_cast<int>(std::min(std::sqrt(std::max(room, 0.0)) / steps[axis], most));
    for (int i = -reach; i <= reach; ++i) {
      point[axis] = i * steps[axis];
      if (!self(self, axis + 1, room - point[axis] * point[axis])) return false;
    }
    return true;
  };
  if (!fill(fill, 0, radius * radius)) return {};
  return MatrixXd::Map(points.data(), steps.size(), count);
}

std::vector<std::uint32_t> wrapped(const MatrixXd& turns) {
  std::vector<std::uint32_t> fixed(turns.size());
  for (Index i = 0; i < turns.size(); ++i) {
    fixed[i] = static_cast<std::uint32_t>(static_cast<std::int64_t>(turns(i) * 0x1p32));
  }
  return fixed;
}

}  // namespace spinseek
