// Grids over a Gaussian prior of a linear model's terms, along the axes that photons tell apart.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

namespace spinseek {

// The main axes of these rows, by the power method: orthonormal columns, and the rows' squared
// lengths along them, largest first. Together, those left out have under 0.004.
std::pair<Eigen::MatrixXd, Eigen::VectorXd> main_axes(Eigen::MatrixXd rows);

// A lattice's points within a ball, a column each. None if there are more than `most`.
Eigen::MatrixXd points_in_ball(const Eigen::VectorXd& steps, double radius, double most);

// Fractions of a turn in 32 bits, which wrap by themselves.
std::vector<std::uint32_t> wrapped(const Eigen::MatrixXd& turns);

}  // namespace spinseek
