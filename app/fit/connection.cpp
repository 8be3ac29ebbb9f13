#include "app/fit/connection.h"

#include <algorithm>

#include "app/fit/connection_pass.h"
#include "app/fit/phase_fit.h"

namespace spinseek {
namespace {

constexpr double kLeastNoiseTurns = 0.3;  // in the longest wave of timing noise
constexpr double kNoiseFactor = 6;        // from one strength of noise to the next
constexpr int kNoiseSteps = 7;
constexpr double kSureLogEvidence = 25;

// Returns how far from the guess each term may be, in turns. A pass adds its own phase and F0.
Priors loose_priors(const Design& design, const Coherence& coherence) {
  const double window = coherence.window_seconds;
  const double span = design.seconds().maxCoeff() - design.seconds().minCoeff();
  Priors priors(design.groups().size());
  for (std::size_t g = 0; g < priors.size(); ++g) {
    const TermGroup& group = design.groups()[g];
    const double unit = design.unit(group.first);
    double& sigma = priors[g].sigma;
    switch (group.term) {
      case Term::offset:
      case Term::f0:
        break;
      case Term::f1:
        sigma = 0.5 / (window * window * unit);
        break;
      case Term::f2:
        sigma = 2 / (window * window * span * unit);
        break;
      case Term::position:
        // A larger error would have ended the coherence within the window.
        sigma = group.mode == Freedom::free ? 0.3 + 0.3 * kSecondsPerYear / window : 0.1;
        if (group.sigma > 0) sigma = std::min(sigma, group.sigma / 2);
        break;
      case Term::node:
      case Term::fb0:
      case Term::fb1:
        sigma = 0.3;
        break;
      case Term::spin_noise:
      case Term::orbit_noise:
        priors[g] = {kLeastNoiseTurns, 5};
        break;
      default:
        sigma = 0.05;
    }
  }
  return priors;
}

class Connector {
 public:
  Connector(const PassInputs& inputs, const PulseTemplate& pulse)
      : inputs_(inputs), pulse_(pulse), priors_(loose_priors(inputs.design, inputs.coherence)) {}

  const Connection& best() const { return best_; }

  // Tries ever stronger noise, in the orbit and then in the spin, for as long as it helps and less
  // than the share `enough` of the photons is connected.
  void raise_noise(double enough) {
    attempt(priors_);
    for (const Term term : {Term::orbit_noise, Term::spin_noise}) {
      const int g = inputs_.design.find(term);
      Priors priors = priors_;
      for (int step = 0, failures = 0; g >= 0 && step < kNoiseSteps && share() < enough; ++step) {
        priors[g].sigma *= kNoiseFactor;
        failures = attempt(priors) ? 0 : failures + 1;
        const bool is_clean = share() == 1 && best_.glitch_seconds.empty();
        if (failures >= (is_clean ? 1 : best_.log_evidence > kSureLogEvidence ? 2 : 3)) break;
      }
    }
  }

  // Replaces the template with the pulse that the connected photons show.
  void refit_pulse() {
    const Folded& folded = inputs_.folded;
    std::vector<double> turns;
    for (std::size_t j = best_.first; j < best_.end; ++j) {
      turns.push_back(folded.phase_turns[j] + best_.added_turns[j]);
    }
    const PulseTemplate fitted =
        fit_template(turns, std::span(folded.weights).subspan(best_.first, turns.size()));
    pulse_ = PulseTemplate(fitted.peaks(), std::ranges::max(folded.weights));
    const auto seed =
        std::ranges::lower_bound(folded.emitted_seconds, inputs_.coherence.best_seconds);
    const auto place = static_cast<std::size_t>(seed - folded.emitted_seconds.begin());
    // Stronger noise may have stood in for a glitch.
    if (const int g = inputs_.design.find(Term::spin_noise); g >= 0) {
      priors_[g].sigma = std::max(priors_[g].sigma / kNoiseFactor, kLeastNoiseTurns);
    }
    offset_ = best_.added_turns[std::clamp(place, best_.first, best_.end - 1)];
  }

  double share() const {
    return static_cast<double>(best_.end - best_.first) /
           static_cast<double>(inputs_.folded.weights.size());
  }

 private:
  bool attempt(const Priors& priors) {
    Connection tried = connection_pass(inputs_, priors, pulse_, offset_);
    if (!(tried.log_evidence > best_.log_evidence)) return false;
    best_ = std::move(tried);
    priors_ = priors;
    return true;
  }

  const PassInputs& inputs_;
  PulseTemplate pulse_;
  double offset_ = 0;
  Priors priors_;
  Connection best_;
};

}  // namespace

Connection connect_phase(const FitStart& start, const UnitPhotons& photons, const Folded& folded,
                         const Coherence& coherence) {
  if (!(coherence.amplitude > 0)) return {};
  const std::vector<double>& weights = folded.weights;
  const double power = std::pow(coherence.amplitude, 2) * sum_of_squares(weights);
  const Design design(start.guess, start.guess, photons, start.freedoms, spin_waves_for(2 * power));
  const PulseTemplate sinusoid =
      PulseTemplate::sinusoid(coherence.harmonic, coherence.amplitude, std::ranges::max(weights));
  // If the best stretch leads nowhere, as at a glitch, others are tried.
  const auto at_part = [&](std::size_t sixths) {
    return folded.emitted_seconds[weights.size() * sixths / 6];
  };
  Connection best;
  for (const double seed : {coherence.best_seconds, at_part(3), at_part(1), at_part(5)}) {
    PassInputs inputs{design, folded, start.guess.spin, coherence, false};
    inputs.coherence.best_seconds = seed;
    Connector connector(inputs, sinusoid);
    // A sinusoid needs only to connect enough photons to show the pulse's shape.
    connector.raise_noise(0.3);
    inputs.may_glitch = start.freedoms[Term::glitch].mode != Freedom::fixed;
    for (int round = 0; round < 2 && connector.best().end > 0; ++round) {
      const double before = connector.share();
      connector.refit_pulse();
      connector.raise_noise(2);
      if (connector.share() == 1 || connector.share() < 1.5 * before) break;
    }
    if (connector.best().log_evidence > best.log_evidence) best = connector.best();
    if (best.log_evidence > kSureLogEvidence && 2 * (best.end - best.first) > weights.size()) break;
  }
  return best;
}

}  // namespace spinseek
