#include "app/fit/model_choice.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>

namespace spinseek {
namespace {

// An absent term gains this much log evidence by chance about once in ten thousand times.
constexpr double kTermPenalty = 5.5;
// A glitch pays more, since its date was chosen too.
constexpr double kGlitchPenalty = 10;

constexpr Range kSigmas{1e-3, 1e5};  // turns
constexpr double kUnknownSigma = 1e3;
constexpr Range kIndices{2, 8};

// The fastest gamma-ray pulsars cross the sky at under 200 mas a year.
constexpr double kLikelyMotion = 100 * kRadiansPerMas / kSecondsPerYear;
constexpr double kFastestMotion = 4 * kLikelyMotion;

// In units of the priors, the posterior has the precision P = 1 + curvature. If x is the present
// point and g the posterior's gradient there, the log evidence is (g P⁻¹ g − x² − ln det P) / 2,
// plus what the log likelihood gains when the columns outside the model go to 0.
struct Posterior {
  Posterior(const Quadratic& near, const VectorXd& sigmas) : step(-near.at) {
    for (Index i = 0; i < sigmas.size(); ++i) {
      if (sigmas[i] > 0) columns.push_back(i);
    }
    step(columns).setZero();
    const VectorXd gradient_lost = near.curvature * step;
    scales = sigmas(columns);
    const VectorXd place = near.at(columns).cwiseQuotient(scales);
    const VectorXd slope = (near.gradient - gradient_lost)(columns).cwiseProduct(scales) - place;
    MatrixXd precision =
        scales.asDiagonal() * near.curvature(columns, columns) * scales.asDiagonal();
    // The factor covers rounding, where columns are alike and their priors wide.
    precision.diagonal() = precision.diagonal().array() * (1 + 1e-13) + 1;
    factors.compute(precision);
    const VectorXd move = factors.solve(slope);
    log_evidence = step.dot(near.gradient - gradient_lost / 2) +
                   (slope.dot(move) - place.squaredNorm()) / 2 -
                   factors.matrixLLT().diagonal().array().log().sum();
    if (factors.info() != Eigen::Success || !std::isfinite(log_evidence)) log_evidence = -1e300;
    step(columns) = move.cwiseProduct(scales);
  }

  std::vector<Index> columns;
  VectorXd scales;
  VectorXd step;
  Eigen::LLT<MatrixXd> factors;
  double log_evidence = 0;
};

double widest(const Design& design, const TermGroup& group) {
  return group.term == Term::proper_motion ? kLikelyMotion / design.unit(group.first)
                                           : kSigmas.high;
}

// Timing noise can take a pulsar far beyond the uncertainties of its par file.
bool is_widened(const TermGroup& group, const GroupPrior& prior) {
  return group.is_known && prior.sigma > group.sigma;
}

struct Choice {
  Priors priors;
  double evidence = 0;
};

class Chooser {
 public:
  Chooser(const Design& design, const Quadratic& near)
      : design_(design), groups_(design.groups()), near_(near) {}

  Choice judged(Priors priors) const {
    const double value = evidence(design_, near_, priors);
    return {std::move(priors), value};
  }

  // Doubles and halves each prior whose width is ours to choose, while the evidence grows.
  void tune(Choice& choice, bool only_noise) const {
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      const TermGroup& group = groups_[g];
      if (choice.priors[g].sigma == 0) continue;
      if (!group.is_noise() && (only_noise || group.mode == Freedom::free)) continue;
      // A steeper law needs a larger first wave to hold the same few that the photons show.
      std::vector<GroupPrior> moves{{2, 0}, {0.5, 0}};
      if (group.is_noise()) moves.insert(moves.end(), {{2.5, 1}, {0.4, -1}, {1.4, 0}, {0.7, 0}});
      for (bool better = true; better;) {
        better = false;
        for (const GroupPrior& move : moves) {
          Priors tried = choice.priors;
          tried[g] = {tried[g].sigma * move.sigma, tried[g].index + move.index};
          if (tried[g].sigma < kSigmas.low || tried[g].sigma > widest(design_, group) ||
              !kIndices.holds(tried[g].index)) {
            continue;
          }
          Choice next = judged(std::move(tried));
          if (!(next.evidence > choice.evidence + 0.05)) continue;
          choice = std::move(next);
          better = true;
        }
      }
    }
  }

  // Adds or drops a group. The noise is then sized again, so that the comparison is fair.
  Choice toggled(const Choice& choice, std::size_t g) const {
    Choice best{choice.priors, -1e300};
    if (choice.priors[g].sigma > 0) {
      best = judged(without(choice.priors, g));
    } else {
      const double top = widest(design_, groups_[g]);
      for (int step = 0; step < 9; ++step) {
        Choice tried = judged(with(choice.priors, g, top * std::pow(0.1, step)));
        if (tried.evidence > best.evidence) best = std::move(tried);
      }
    }
    tune(best, true);
    return best;
  }

  // Gives a known term the best of its par file's width and some far wider ones.
  Choice widened(const Choice& choice, std::size_t g) const {
    Choice best{choice.priors, -1e300};
    Priors priors = choice.priors;
    const double top = widest(design_, groups_[g]);
    for (priors[g].sigma = std::min(groups_[g].sigma, top); priors[g].sigma <= top;
         priors[g].sigma *= 10) {
      if (Choice tried = judged(priors); tried.evidence > best.evidence) best = std::move(tried);
    }
    return best;
  }

  // Makes the best single change, again and again, until none raises the evidence.
  Choice climbed(Priors priors, bool may_add_noise) const {
    constexpr int kMostChanges = 60;
    Choice choice = judged(std::move(priors));
    for (int change = 0; change < kMostChanges; ++change) {
      tune(choice, false);
      Choice best = choice;
      for (std::size_t g = 0; g < groups_.size(); ++g) {
        const TermGroup& group = groups_[g];
        const bool is_tested =
            group.mode == Freedom::tested && (!group.is_noise() || may_add_noise);
        if (!is_tested && !group.is_known) continue;
        Choice tried = is_tested ? toggled(choice, g) : widened(choice, g);
        if (tried.evidence > best.evidence) best = std::move(tried);
      }
      if (!(best.evidence > choice.evidence + 0.05)) break;
      choice = std::move(best);
    }
    return choice;
  }

 private:
  Priors with(Priors priors, std::size_t g, double sigma) const {
    for (std::size_t other = 0; other < groups_.size(); ++other) {
      // A glitch has one time of decay.
      if (groups_[other].term == groups_[g].term && groups_[other].glitch == groups_[g].glitch) {
        priors[other].sigma = 0;
      }
    }
    for (int i = static_cast<int>(g); i >= 0 && priors[i].sigma == 0; i = groups_[i].needs) {
      priors[i].sigma = sigma;
    }
    return priors;
  }

  Priors without(Priors priors, std::size_t g) const {
    priors[g].sigma = 0;
    for (std::size_t later = g + 1; later < groups_.size(); ++later) {
      const int needs = groups_[later].needs;
      if (needs >= 0 && priors[needs].sigma == 0 && groups_[later].mode == Freedom::tested) {
        priors[later].sigma = 0;
      }
    }
    return priors;
  }

  const Design& design_;
  const std::vector<TermGroup>& groups_;
  const Quadratic& near_;
};

}  // namespace

Priors plain_priors(const Design& design) {
  const std::vector<TermGroup>& groups = design.groups();
  Priors priors(groups.size());
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const TermGroup& group = groups[g];
    if (group.mode != Freedom::free) continue;
    priors[g].sigma =
        std::min(group.sigma > 0 ? group.sigma : kUnknownSigma, widest(design, group));
    if (group.is_noise()) priors[g].sigma = 1;
  }
  return priors;
}

VectorXd prior_sigmas(const Design& design, const Priors& priors) {
  VectorXd sigmas(design.slopes().cols());
  for (std::size_t g = 0; g < priors.size(); ++g) {
    const TermGroup& group = design.groups()[g];
    sigmas.segment(group.first, group.count).setConstant(priors[g].sigma);
    for (Index i = 2; i < group.count && group.is_noise(); ++i) {
      const Index harmonic = i / 2 + 1;
      sigmas[group.first + i] *= std::pow(harmonic, -priors[g].index / 2);
    }
    if (group.count == 2 && !is_widened(group, priors[g]))
      sigmas[group.first + 1] *= group.second_share;
    if (group.term == Term::glitch) sigmas[group.first] = std::min(priors[g].sigma, 3.0);
  }
  return sigmas;
}

double evidence(const Design& design, const Quadratic& near, const Priors& priors) {
  const Posterior posterior(near, prior_sigmas(design, priors));
  const std::vector<TermGroup>& groups = design.groups();
  double value = posterior.log_evidence;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const TermGroup& group = groups[g];
    if (is_widened(group, priors[g])) value -= kTermPenalty;
    if (priors[g].sigma == 0 || group.mode != Freedom::tested) continue;
    value -= group.term == Term::glitch ? kGlitchPenalty : kTermPenalty;
    if (group.term == Term::proper_motion) {
      const double motion = (near.at + posterior.step).segment(group.first, 2).norm();
      if (motion * design.unit(group.first) > kFastestMotion) return -1e300;
    }
  }
  return value;
}

Priors choose_terms(const Design& design, const Quadratic& near, Priors priors) {
  const Chooser chooser(design, near);
  const Choice best = chooser.climbed(std::move(priors), true);
  // Noise can stand in for several other terms at once, so those also get the first turn.
  Priors quiet = best.priors;
  bool had_noise = false;
  for (std::size_t g = 0; g < quiet.size(); ++g) {
    const TermGroup& group = design.groups()[g];
    if (!group.is_noise() || group.mode != Freedom::tested) continue;
    had_noise |= std::exchange(quiet[g].sigma, 0) > 0;
  }
  if (!had_noise) return best.priors;
  const Choice other = chooser.climbed(chooser.climbed(quiet, false).priors, true);
  return other.evidence > best.evidence ? other.priors : best.priors;
}

VectorXd final_sigmas(const Design& design, const Quadratic& near, const Priors& priors) {
  constexpr double kWidening = 10;
  constexpr double kUnseenChiSquare = 0.02;
  VectorXd sigmas = prior_sigmas(design, priors);
  for (const TermGroup& group : design.groups()) {
    auto own = sigmas.segment(group.first, group.count);
    if (group.term == Term::spin_noise) {
      own = (own.array().square() * near.curvature(0, 0) < kUnseenChiSquare).select(0, own);
    } else if (group.term == Term::proper_motion) {
      if (own[0] > 0 && group.mode == Freedom::tested) own.setConstant(widest(design, group));
    } else if (!group.is_noise() && (group.mode == Freedom::tested ||
                                     is_widened(group, priors[&group - design.groups().data()]))) {
      own *= kWidening;
    }
  }
  return sigmas;
}

VectorXd posterior_mean(const Quadratic& near, const VectorXd& sigmas) {
  return near.at + Posterior(near, sigmas).step;
}

MatrixXd posterior_covariance(const Quadratic& near, const VectorXd& sigmas) {
  const Posterior posterior(near, sigmas);
  const MatrixXd scales = posterior.scales.asDiagonal();
  const MatrixXd solved = posterior.factors.solve(scales);
  MatrixXd covariance = MatrixXd::Zero(sigmas.size(), sigmas.size());
  covariance(posterior.columns, posterior.columns) = posterior.scales.asDiagonal() * solved;
  return covariance;
}

}  // namespace spinseek
