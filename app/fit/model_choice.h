// Chooses the terms that the photons call for, by each model's Bayesian evidence in Laplace's
// approximation. Every term has a Gaussian prior, whose width is chosen too.
#pragma once

#include "app/fit/design.h"

namespace spinseek {

// A step d from `at` raises the log likelihood by gradient · d − d · curvature · d / 2.
struct Quadratic {
  VectorXd at;
  VectorXd gradient;
  MatrixXd curvature;
};

struct GroupPrior {
  double sigma = 0;  // 0 if the group is not in the model; for noise, that of the longest wave
  double index = 6;  // the power of noise falls as frequency to the minus this
};
using Priors = std::vector<GroupPrior>;  // one for each group of a design

// Returns the priors of a model with only the free terms.
Priors plain_priors(const Design& design);
// Returns the width of the prior for each column.
VectorXd prior_sigmas(const Design& design, const Priors& priors);

// Returns the log evidence, less ln L at `near.at` and less a penalty for each tested term.
double evidence(const Design& design, const Quadratic& near, const Priors& priors);
// Adds, drops and resizes groups for as long as the evidence grows.
Priors choose_terms(const Design& design, const Quadratic& near, Priors priors);

// Returns the priors with which the chosen terms are estimated. They are too wide to bias them,
// except for noise and proper motion. Waves that the photons cannot show are left out.
VectorXd final_sigmas(const Design& design, const Quadratic& near, const Priors& priors);

// A column whose prior has no width gets a mean and a variance of 0.
VectorXd posterior_mean(const Quadratic& near, const VectorXd& sigmas);
MatrixXd posterior_covariance(const Quadratic& near, const VectorXd& sigmas);

}  // namespace spinseek
