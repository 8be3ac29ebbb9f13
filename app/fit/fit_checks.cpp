#include "app/fit/fit_checks.h"

#include <algorithm>
#include <cmath>

namespace spinseek {
namespace {

// Where photons do fold, their log likelihood falls by x about once in exp(x) tries.
constexpr double kTooFarAFall = 22;

}  // namespace

bool has_unfolded_stretch(const Folded& folded, const PulseTemplate& pulse) {
  double fall = 0;
  for (std::size_t j = 0; j < folded.weights.size(); ++j) {
    fall = std::max(fall - std::log(pulse.density(folded.phase_turns[j], folded.weights[j])), 0.0);
    if (fall > kTooFarAFall) return true;
  }
  return false;
}

// The spins before and after stay as they were fitted, and each gap between two photons is tried as
// the place where one gives way to the other.
double glitch_date_sigma(const Glitch& glitch, Mjd epoch, const Folded& folded,
                         const PulseTemplate& pulse) {
  const std::vector<double>& seconds = folded.emitted_seconds;
  const double date = glitch.epoch - epoch;
  const auto next =
      std::ranges::partition_point(seconds, [&](double t) { return t <= date; }) - seconds.begin();
  double chances = 0;
  double squares = 0;
  for (const int direction : {1, -1}) {
    double log_likelihood = 0;
    double near = 0;
    for (auto j = direction > 0 ? next : next - 1;
         j >= 0 && j < std::ssize(seconds) && log_likelihood > -kTooFarAFall; j += direction) {
      const double since = seconds[j] - date;
      const double far = std::abs(since);
      const double chance = std::exp(std::min(log_likelihood, kTooFarAFall)) * std::abs(far - near);
      chances += chance;
      squares += chance * (near * near + near * far + far * far) / 3;
      near = far;
      const double phase = folded.phase_turns[j];
      const double step = since > 0
                              ? -glitch.turns_after(since)
                              : glitch.steps[0] + since * (glitch.steps[1] + glitch.decaying_hertz +
                                                           since * glitch.steps[2] / 2);
      log_likelihood += std::log(pulse.density(phase + step, folded.weights[j]) /
                                 pulse.density(phase, folded.weights[j]));
    }
  }
  return chances > 0 ? std::sqrt(squares / chances) : 0;
}

}  // namespace spinseek
