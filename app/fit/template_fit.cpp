#include <Eigen/Cholesky>
#include <algorithm>

#include "app/fit/matrices.h"
#include "app/fit/pulse_template.h"
#include "base/damped_newton.h"

namespace spinseek {
namespace {

constexpr int kBins = PulseTemplate::kBins;
constexpr std::size_t kMostPeaks = 8;
constexpr double kWidestTurns = 0.3;
constexpr double kGainOfAPeak = 8;  // in log likelihood

// A narrow peak must gain more, since it has more places to find noise in. A false one is also
// costly: it would hold most of the information on phase, and shrink every uncertainty.
double needed_gain(const PulsePeak& peak) {
  constexpr double kBroadTurns = 0.06;
  return kGainOfAPeak + 2.5 * std::log(std::max(kBroadTurns / peak.sigma_turns, 1.0));
}

double turns_of(Index bin) { return static_cast<double>(bin) / kBins; }

class TemplateFit {
 public:
  TemplateFit(std::span<const double> turns, std::span<const double> weights)
      : turns_(turns), weights_(weights), largest_weight_(*std::ranges::max_element(weights)) {}

  struct Trial {
    PulseTemplate pulse;
    double log_likelihood = 0;
  };

  Trial trial(std::vector<PulsePeak> peaks) const {
    Trial made{PulseTemplate(std::move(peaks), largest_weight_)};
    made.log_likelihood = made.pulse.log_likelihood(turns_, weights_);
    return made;
  }

  // Takes Levenberg-Marquardt steps in each peak's share, phase and ln σ, with λ = 1 / trust.
  Trial polished(Trial best) const {
    if (best.pulse.peaks().empty()) return best;
    damped_newton(
        {.first_trust = 100, .most_trust = INFINITY, .growth = 5, .cut = 8, .settled_gain = 0.05},
        [&] {
          const auto [first, second] = derivatives(best.pulse);
          const MatrixXd slopes = slopes_of(best.pulse.peaks());
          const VectorXd gradient = slopes.transpose() * first;
          const MatrixXd curvature = slopes.transpose() * (second.asDiagonal() * slopes);
          return [&, gradient, curvature](double trust) -> std::optional<double> {
            if (trust <= 0.01) return std::nullopt;
            MatrixXd damped = curvature;
            damped.diagonal() = damped.diagonal().array() * (1 + 1 / trust) + 1e-9;
            Trial next = trial(stepped(best.pulse.peaks(), damped.llt().solve(gradient)));
            const double gain = next.log_likelihood - best.log_likelihood;
            if (gain > 0) best = std::move(next);
            return gain;
          };
        });
    return best;
  }

  // Returns the peaks and the new one with the best score test; or nothing if none is promising.
  std::vector<PulsePeak> with_another_peak(const PulseTemplate& pulse) const {
    const auto [first, second] = derivatives(pulse);
    double best_gain = pulse.peaks().empty() ? 0 : kGainOfAPeak / 4;
    std::vector<PulsePeak> peaks;
    for (const double sigma : {0.005, 0.012, 0.03, 0.07, 0.15}) {
      VectorXd twice(2 * kBins);
      for (Index bin = 0; bin < kBins; ++bin) {
        twice[bin] = twice[bin + kBins] = peak_at({1, 0, sigma}, turns_of(bin))[0] - 1;
      }
      for (Index bin = 0; bin < kBins; bin += static_cast<Index>(sigma * kBins)) {
        const auto shape = twice.segment(kBins - bin, kBins);
        const double slope = shape.dot(first);
        const double share = slope / shape.cwiseAbs2().dot(second);
        if (!(share > 0 && share * slope / 2 > best_gain)) continue;
        best_gain = share * slope / 2;
        peaks = pulse.peaks();
        peaks.push_back({share, turns_of(bin), sigma});
      }
    }
    return peaks;
  }

 private:
  // Returns the log likelihood's first and negated second derivatives by each bin's excess.
  std::pair<VectorXd, VectorXd> derivatives(const PulseTemplate& pulse) const {
    VectorXd first = VectorXd::Zero(kBins);
    VectorXd second = VectorXd::Zero(kBins);
    for (std::size_t j = 0; j < turns_.size(); ++j) {
      const auto bin = static_cast<Index>(std::floor(turns_[j] * kBins + 0.5)) & (kBins - 1);
      const double ratio = weights_[j] / pulse.density(turns_[j], weights_[j]);
      first[bin] += ratio;
      second[bin] += ratio * ratio;
    }
    return {first, second};
  }

  static MatrixXd slopes_of(const std::vector<PulsePeak>& peaks) {
    MatrixXd slopes(kBins, 3 * peaks.size());
    for (Index column = 0; const PulsePeak& peak : peaks) {
      for (Index bin = 0; bin < kBins; ++bin) {
        const auto [height, by_phase, by_width] = peak_at(peak, turns_of(bin));
        slopes(bin, column) = height - 1;
        slopes(bin, column + 1) = -peak.share * by_phase;
        slopes(bin, column + 2) = peak.share * by_width;
      }
      column += 3;
    }
    return slopes;
  }

  static std::vector<PulsePeak> stepped(std::vector<PulsePeak> peaks, const VectorXd& step) {
    if (!step.allFinite()) return peaks;
    for (Index column = 0; PulsePeak & peak : peaks) {
      peak.share = std::max(peak.share + step[column], peak.share / 4);
      peak.phase_turns += std::clamp(step[column + 1], -peak.sigma_turns, peak.sigma_turns);
      peak.sigma_turns =
          std::clamp(peak.sigma_turns * std::exp(std::clamp(step[column + 2], -0.7, 0.7)),
                     PulseTemplate::kNarrowestTurns, kWidestTurns);
      column += 3;
    }
    return peaks;
  }

  std::span<const double> turns_;
  std::span<const double> weights_;
  double largest_weight_;
};

}  // namespace

PulseTemplate fit_template(std::span<const double> turns, std::span<const double> weights,
                           const PulseTemplate& start) {
  const TemplateFit fit(turns, weights);
  TemplateFit::Trial best = fit.polished(fit.trial(start.peaks()));
  while (best.pulse.peaks().size() < kMostPeaks) {
    const std::vector<PulsePeak> peaks = fit.with_another_peak(best.pulse);
    if (peaks.empty()) break;
    TemplateFit::Trial richer = fit.polished(fit.trial(peaks));
    if (peaks.size() > 1 &&
        richer.log_likelihood < best.log_likelihood + needed_gain(richer.pulse.peaks().back())) {
      break;
    }
    best = std::move(richer);
  }
  return best.pulse;
}

}  // namespace spinseek
