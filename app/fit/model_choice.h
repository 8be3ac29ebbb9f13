// Which terms the photons call for, by the evidence of each model (Laplace's approximation). Every
// term has a Gaussian prior, whose width is chosen too.
#pragma once

#include "app/fit/design.h"

namespace spinseek {

// The log likelihood near `at`: gradient · d − d · curvature · d / 2, for a step d.
struct Quadratic {
  Eigen::VectorXd at;
  Eigen::VectorXd gradient;
  Eigen::MatrixXd curvature;
};

struct GroupPrior {
  double sigma = 0;  // 0 if the group is not in the model; for noise, of its longest wave
  double index = 6;  // of the power law of noise
};
using Priors = std::vector<GroupPrior>;  // one for each group of a design

// Only the free terms.
Priors plain_priors(const Design& design);
// Of each column.
Eigen::VectorXd prior_sigmas(const Design& design, const Priors& priors);

// Its logarithm, less the log likelihood at `near.at`, and less a toll for each tested term.
double evidence(const Design& design, const Quadratic& near, const Priors& priors);
// Adds, drops and resizes groups for as long as the evidence grows.
Priors choose_terms(const Design& design, const Quadratic& near, Priors priors);

// The priors that terms are estimated with once they are chosen: too wide to bias them, except for
// noise and proper motion. Waves that the photons cannot show are left out.
Eigen::VectorXd final_sigmas(const Design& design, const Quadratic& near, const Priors& priors);

// Columns whose prior is 0 go to 0.
Eigen::VectorXd posterior_mean(const Quadratic& near, const Eigen::VectorXd& sigmas);
Eigen::MatrixXd posterior_covariance(const Quadratic& near, const Eigen::VectorXd& sigmas);

}  // namespace spinseek
