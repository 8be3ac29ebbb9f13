// Grids over a Gaussian prior of a linear model's terms, along the axes that photons tell apart.
#pragma once

#include <cstdint>
#include <vector>

#include "app/fit/matrices.h"

namespace spinseek {

// Returns the principal axes of these rows as orthonormal columns, and the rows' summed squares
// along each, largest first. It leaves out axes that have under 0.004 together, and any beyond 20.
std::pair<MatrixXd, VectorXd> main_axes(const MatrixXd& rows);

// Returns a lattice's points within a ball, a column each; or none if there are more than `most`.
MatrixXd points_in_ball(const VectorXd& steps, double radius, double most);

// Returns the fractions of a turn as 32-bit integers, whose sums wrap by themselves.
std::vector<std::uint32_t> wrapped(const MatrixXd& turns);

}  // namespace spinseek
