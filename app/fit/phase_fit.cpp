#include "app/fit/phase_fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/fit/model_choice.h"
#include "base/damped_newton.h"
#include "base/stop_point.h"
#include "base/text.h"

namespace spinseek {
namespace {

VectorXd fractions(const VectorXd& turns) { return turns.array() - turns.array().round(); }

// Phases are `base_` plus the design's slopes times `near_.at`. Each round sets `base_` so that
// they are the model's own, whatever is not linear in it.
class Fitter {
 public:
  Fitter(const FitStart& start, const UnitPhotons& photons, const ConnectedPhases& connected)
      : photons_(photons),
        weights_(photons.weights()),
        base_(fractions(vector_of(photons.turns(start.model)))),
        phases_(base_ + vector_of(connected.added_turns)),
        pulse_(fit_template(span_of(phases_), weights_)),
        design_(start.model, start.guess, photons, start.freedoms,
                spin_waves_for(log_likelihood())) {
    for (const Mjd epoch : connected.glitches) design_.add_glitch(epoch);
    priors_ = plain_priors(design_);
    near_.at = VectorXd::Zero(design_.slopes().cols());
    set_curvature();
  }

  PhaseFit run() {
    constexpr int kMostRounds = 6;
    constexpr int kMostSmallGlitches = 6;
    // The connected phases stand in for the model's until it has the terms to follow them.
    const VectorXd connected = phases_;
    for (int round = 0; round < 3; ++round) {
      expand(connected);
      priors_ = choose_terms(design_, near_, priors_);
      near_.at = posterior_mean(near_, final_sigmas(design_, near_, priors_));
      if (rebase() < 0.01) break;
    }
    for (int round = 0, glitches = 0; round < kMostRounds + glitches; ++round) {
      climb();
      const Priors before = priors_;
      priors_ = choose_terms(design_, near_, priors_);
      if (glitches < kMostSmallGlitches && add_small_glitch()) ++glitches;
      const auto is_in = [](const GroupPrior& prior) { return prior.sigma > 0; };
      if (std::ranges::equal(before, priors_, {}, is_in, is_in) && (round > 0 || !has_noise()))
        break;
    }
    climb();
    LastFit fit = result();
    fit.log_trials = -evidence(design_, near_, priors_);
    return {fit, log_likelihood() - fit.log_trials};
  }

 private:
  double log_likelihood() const { return pulse_.log_likelihood(span_of(phases_), weights_); }
  VectorXd pulse_information() const {
    return vector_of(weights_).unaryExpr([this](double w) { return pulse_.information(w); });
  }
  bool has(Term term) const {
    return design_.find(term) >= 0 && priors_[design_.find(term)].sigma > 0;
  }
  bool has_noise() const { return has(Term::spin_noise) || has(Term::orbit_noise); }

  // The curvature is the Fisher information Σ I_j s_j s_jᵀ of the slopes s_j, whatever the phases.
  void set_curvature() {
    information_ = pulse_information();
    const MatrixXd scaled = information_.cwiseSqrt().asDiagonal() * design_.slopes();
    MatrixXd lower = MatrixXd::Zero(scaled.cols(), scaled.cols());
    lower.selfadjointView<Eigen::Lower>().rankUpdate(scaled.transpose());
    near_.curvature = lower.selfadjointView<Eigen::Lower>();
  }

  // Expands ln L to second order about these phases, and takes the gradient of that at `near_.at`.
  void expand(const VectorXd& about) {
    stop_point();
    gradients_ = information_.cwiseProduct(about - base_ - design_.slopes() * near_.at);
    for (Index j = 0; j < gradients_.size(); ++j)
      gradients_[j] += pulse_.gradient(about[j], weights_[j]);
    near_.gradient = design_.slopes().transpose() * gradients_;
  }

  // Makes the phases those of the exact model. Returns the rms by which the linear ones were off.
  double rebase() {
    const VectorXd linear = base_ + design_.slopes() * near_.at;
    VectorXd apart = fractions(vector_of(photons_.turns(design_.model_at(near_.at)))) - linear;
    const ArrayXd angles = kRadiansPerTurn * fractions(apart);
    const double offset = std::atan2(angles.sin().sum(), angles.cos().sum()) / kRadiansPerTurn;
    apart = fractions(apart.array() - offset);
    base_ += apart;
    phases_ = linear + apart;
    return std::sqrt(apart.cwiseAbs2().mean());
  }

  // Maximises the posterior by Fisher scoring, with each step halved until it helps.
  void step_to_top() {
    const VectorXd sigmas = final_sigmas(design_, near_, priors_);
    const auto height_at = [&](const VectorXd& at) {
      phases_ = base_ + design_.slopes() * at;
      return log_likelihood() -
             (sigmas.array() > 0).select(at.cwiseQuotient(sigmas), 0).squaredNorm() / 2;
    };
    // A term that was dropped goes at once, whatever that costs.
    const bool is_allowed = ((sigmas.array() > 0) || (near_.at.array() == 0)).all();
    double height = height_at(near_.at) - (is_allowed ? 0 : 1e300);
    damped_newton({.growth = 8, .settled_gain = 0.005}, [&] {
      expand(phases_);
      const VectorXd move = posterior_mean(near_, sigmas) - near_.at;
      return [&, move](double trust) -> std::optional<double> {
        if (trust < 0.1) return std::nullopt;
        const double reached = height_at(near_.at + trust * move);
        if (!(reached > height)) return 0;
        near_.at += trust * move;
        return reached - std::exchange(height, reached);
      };
    });
  }

  // A model with many terms can line photons up with a peak narrower than its own errors of phase.
  PulseTemplate blurred(const PulseTemplate& pulse) const {
    const MatrixXd covariance = posterior_covariance(near_, prior_sigmas(design_, priors_));
    const double error =
        std::sqrt(covariance.cwiseProduct(near_.curvature).sum() / information_.sum());
    std::vector<PulsePeak> peaks = pulse.peaks();
    for (PulsePeak& peak : peaks)
      peak.sigma_turns = std::max(peak.sigma_turns, std::min(error, 0.03));
    return PulseTemplate(peaks, std::ranges::max(weights_));
  }

  // Fits the terms and the template in turn, until both have settled.
  void climb() {
    for (int round = 0; round < 4; ++round) {
      step_to_top();
      const double nonlinear_turns = rebase();
      const double before = log_likelihood();
      pulse_ = blurred(fit_template(span_of(phases_), weights_, pulse_));
      const double gain = log_likelihood() - before;
      const double sharper = pulse_information().sum() / information_.sum();
      information_ *= sharper;
      near_.curvature *= sharper;
      if (gain < 0.5 && nonlinear_turns < 0.002) break;
    }
    expand(phases_);
  }

  // Returns the date at which a step in frequency has the best score test, gradient² / information,
  // where the information is what the model's other terms leave.
  Mjd likeliest_glitch() const {
    constexpr Index kDates = 200;
    const MatrixXd covariance = posterior_covariance(near_, prior_sigmas(design_, priors_));
    const MatrixXd& slopes = design_.slopes();
    const VectorXd& seconds = design_.seconds();
    // These sum, over later photons, the information by 1, t and t², and the rest by 1 and t.
    Eigen::Vector3d moments = Eigen::Vector3d::Zero();
    Eigen::Vector2d gradient_sums = Eigen::Vector2d::Zero();
    MatrixXd overlaps = MatrixXd::Zero(slopes.cols(), 2);
    const Index stride = std::max<Index>(seconds.size() / kDates, 1);
    double best_gain = 0;
    double best_seconds = seconds[seconds.size() / 2];
    for (Index j = seconds.size() - 1; j > stride; --j) {
      const double t = seconds[j] - seconds[0];
      moments += information_[j] * Eigen::Vector3d(1, t, t * t);
      gradient_sums += gradients_[j] * Eigen::Vector2d(1, t);
      overlaps.col(0) += information_[j] * slopes.row(j).transpose();
      overlaps.col(1) += information_[j] * t * slopes.row(j).transpose();
      if (j % stride != 0) continue;
      const VectorXd overlap = overlaps.col(1) - t * overlaps.col(0);
      const double left =
          moments.dot(Eigen::Vector3d(t * t, -2 * t, 1)) - overlap.dot(covariance * overlap);
      const double gain = std::pow(gradient_sums[1] - t * gradient_sums[0], 2) / left;
      if (!(left > 0 && gain > best_gain)) continue;
      best_gain = gain;
      best_seconds = seconds[j];
    }
    return design_.epoch() + best_seconds;
  }

  // A glitch too small to break the connection passes for timing noise until it is tried.
  bool add_small_glitch() {
    if (!has(Term::spin_noise) || has_tried_glitch_) return false;
    Fitter other = *this;
    const int group = other.design_.add_glitch(likeliest_glitch());
    has_tried_glitch_ = true;
    if (group < 0) return false;
    other.priors_.resize(other.design_.groups().size());
    other.near_.at.conservativeResizeLike(VectorXd::Zero(other.design_.slopes().cols()));
    other.set_curvature();
    other.expand(phases_);
    other.priors_ = choose_terms(other.design_, other.near_, other.priors_);
    if (other.priors_[group].sigma == 0) return false;
    design_ = std::move(other.design_);
    priors_ = std::move(other.priors_);
    near_ = std::move(other.near_);
    information_ = std::move(other.information_);
    has_tried_glitch_ = false;
    return true;
  }

  TimingModel portable_model(const VectorXd& at) const {
    TimingModel model = design_.model_at(at);
    if (model.orbit) model.orbit = portable_orbit(*model.orbit, model.spin[0]);
    return model;
  }

  std::set<std::string> free_keys(const TimingModel& model) const {
    std::set<std::string> keys;
    for (std::size_t g = 0; g < priors_.size(); ++g) {
      const TermGroup& group = design_.groups()[g];
      if (priors_[g].sigma == 0) continue;
      std::string suffix;
      if (group.glitch >= 0) {
        const auto found = std::ranges::find(model.glitches, design_.glitch_epochs()[group.glitch],
                                             &Glitch::epoch);
        suffix = fmt::format("_{}", found - model.glitches.begin() + 1);
      }
      for (const std::string_view key : split_words(par_keys(group.term)))
        keys.insert(std::string(key) + suffix);
    }
    return keys;
  }

  // The free terms of the par file have the covariance Jᵀ C J, where C is the columns' covariance
  // and J holds the term's numerical derivatives by the columns.
  void put_uncertainties(LastFit& fit) const {
    const TimingModel& model = fit.model;
    constexpr double kStepTurns = 0.01;
    const MatrixXd covariance = posterior_covariance(near_, final_sigmas(design_, near_, priors_));
    const std::vector<ParLine> lines = portable_par_lines(model);
    const std::set<std::string> keys = free_keys(model);
    MatrixXd jacobian = MatrixXd::Zero(near_.at.size(), std::ssize(lines));
    for (Index i = 0; i < near_.at.size(); ++i) {
      if (covariance(i, i) == 0) continue;
      const double step = std::min(kStepTurns, 100 * std::sqrt(covariance(i, i)));
      const VectorXd at = near_.at + step * VectorXd::Unit(near_.at.size(), i);
      for (const ParLine& moved : portable_par_lines(portable_model(at))) {
        const auto line = std::ranges::find(lines, moved.key, &ParLine::key);
        if (line == lines.end() || !keys.contains(moved.key)) continue;
        jacobian(i, line - lines.begin()) = moved.change_from(*line) / step;
      }
    }
    std::map<std::string, Index> places;
    for (Index n = 0; n < jacobian.cols(); ++n) {
      if (keys.contains(lines[n].key)) places[lines[n].key] = n;
    }
    for (const auto& [key, n] : places) {
      const VectorXd product = covariance * jacobian.col(n);
      fit.uncertainties[key] = std::sqrt(std::abs(jacobian.col(n).dot(product)));
      std::vector<double>& row = fit.covariance.emplace_back();
      for (const auto& other : places) row.push_back(jacobian.col(other.second).dot(product));
    }
  }

  // Measures the part of the fitted waves that the model's other terms cannot absorb.
  std::optional<RedNoise> noise_of(Term term) const {
    if (!has(term)) return std::nullopt;
    const int g = design_.find(term);
    const TermGroup& group = design_.groups()[g];
    Quadratic noise{VectorXd::Zero(near_.at.size()), {}, near_.curvature};
    VectorXd waves = noise.at;
    waves.segment(group.first, group.count) = near_.at.segment(group.first, group.count);
    noise.gradient = near_.curvature * waves;
    VectorXd others = (near_.at.array() != 0).cast<double>() * 1e3;
    others.segment(group.first, group.count).setZero();
    waves -= posterior_mean(noise, others);
    return RedNoise{std::sqrt(std::abs(waves.dot(near_.curvature * waves)) / near_.curvature(0, 0)),
                    priors_[g].index};
  }

  LastFit result() const {
    LastFit fit{portable_model(near_.at)};
    put_uncertainties(fit);
    for (Glitch& glitch : fit.model.glitches) glitch.steps[0] = std::remainder(glitch.steps[0], 1);
    fit.pulse = pulse_;
    fit.spin_noise = noise_of(Term::spin_noise);
    fit.orbit_noise = noise_of(Term::orbit_noise);
    return fit;
  }

  const UnitPhotons& photons_;
  const std::vector<double>& weights_;
  VectorXd base_;
  VectorXd phases_;
  PulseTemplate pulse_;
  Design design_;
  Priors priors_;
  Quadratic near_;
  VectorXd information_;
  VectorXd gradients_;
  bool has_tried_glitch_ = false;
};

}  // namespace

int spin_waves_for(double log_likelihood) {
  return static_cast<int>(std::clamp(std::sqrt(std::max(log_likelihood, 0.0)), 12.0, 80.0));
}

PhaseFit fit_phases(const FitStart& start, const UnitPhotons& photons,
                    const ConnectedPhases& connected) {
  return Fitter(start, photons, connected).run();
}

}  // namespace spinseek
