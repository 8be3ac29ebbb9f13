// Maximises a function by Newton steps, which are damped more after each one that overshoots.
#pragma once

#include <algorithm>
#include <optional>

namespace spinseek {

// The trust says how little a step is damped. The caller decides how it enters the step.
struct Damping {
  double first_trust = 1;
  double most_trust = 1;
  double growth = 2;        // the trust is multiplied by this after a step that gains
  double cut = 2;           // and divided by this after one that does not
  double settled_gain = 0;  // a step that gains no more than this is the last
  int most_steps = 25;
};

// `expand()` takes the derivatives at the present point, and returns a function of the trust that
// tries one step. That function returns the gain, and moves the point only if the gain is positive.
// It returns nothing once no step is worth trying.
void damped_newton(const Damping& damping, const auto& expand) {
  double trust = damping.first_trust;
  for (int step = 0; step < damping.most_steps; ++step) {
    const auto try_step = expand();
    std::optional<double> gain;
    while ((gain = try_step(trust)) && !(*gain > 0)) trust /= damping.cut;
    if (!(gain > damping.settled_gain)) return;
    trust = std::min(trust * damping.growth, damping.most_trust);
  }
}

}  // namespace spinseek
