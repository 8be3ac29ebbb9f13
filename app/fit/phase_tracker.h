// Follows a pulsar's phase through one block of photons after another. It is a Kalman filter over
// the terms of a linear model, which keeps several solutions while the count of turns is in doubt.
// The curvature of the likelihood is the expected one, so all solutions share one covariance.
#pragma once

#include "app/fit/matrices.h"
#include "app/fit/pulse_template.h"

namespace spinseek {

// Phases are `turns` plus `slopes` times the terms.
struct PhotonBlock {
  MatrixXd slopes;
  VectorXd turns;
  VectorXd weights;
};

class PhaseTracker {
 public:
  // Adds terms with Gaussian priors about 0, and drops all solutions but the best.
  void add_terms(const VectorXd& sigmas);
  // Returns false, and changes nothing, if the block's phases are too uncertain to try them all.
  bool take(const PhotonBlock& block, const PulseTemplate& pulse);

  // These describe the best solution. Its evidence is relative to unpulsed photons.
  double log_evidence() const { return scores_[0]; }
  VectorXd terms() const { return root_ * whitened_.col(0); }
  Index term_count() const { return root_.rows(); }

 private:
  MatrixXd root_;                       // the covariance is root · rootᵀ
  MatrixXd whitened_ = MatrixXd(0, 1);  // a solution's terms are root · its column
  std::vector<double> scores_{0};       // log evidences, best first
};

}  // namespace spinseek
