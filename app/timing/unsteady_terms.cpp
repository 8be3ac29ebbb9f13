#include "app/timing/unsteady_terms.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace spinseek {
namespace {

// Whole turns are left out, so that gaps, bursts and the phase of an orbit stay where they are.
double seconds_ahead(const TimingModel& model, Mjd emitted) {
  if (model.spin.empty()) return 0;
  if (model.spin.size() <= 2 && model.glitches.empty() && model.phase_waves.terms.empty() &&
      model.phase_table.points.empty()) {
    return 0;
  }
  const double since = emitted - model.epoch;
  const std::vector<double> steady{model.spin[0], model.f1()};
  const double hertz = steady[0] + since * steady[1];
  if (!(hertz > 1e-9)) throw InputError("the spin terms give no spin at MJD {}", emitted.day);
  return std::remainder(model.turns_at_emission(emitted) - cycles_after(since, steady), 1) / hertz;
}

}  // namespace

std::vector<std::string> unsteady_terms(const TimingModel& model) {
  std::vector<std::string> names;
  for (std::size_t i = 2; i < model.spin.size(); ++i) {
    if (model.spin[i] != 0) names.push_back(fmt::format("F{}", i));
  }
  if (!model.glitches.empty()) names.emplace_back("glitches");
  if (!model.phase_waves.terms.empty()) names.emplace_back("WAVE terms");
  if (!model.delay_waves.terms.empty()) names.emplace_back("WaveX terms");
  if (!model.phase_table.points.empty()) names.emplace_back("IFUNC terms");
  return names;
}

TimingModel without_unsteady_terms(TimingModel model) {
  model.spin.resize(std::min<std::size_t>(model.spin.size(), 2));
  model.glitches.clear();
  model.phase_waves = model.delay_waves = {};
  model.phase_table = {};
  return model;
}

TimingModel with_spin(TimingModel model, double f0, double f1) {
  const double ratio = model.spin.empty() ? 0 : f0 / model.spin[0];
  const double whole = ratio >= 1 ? std::round(ratio) : ratio > 0 ? 1 / std::round(1 / ratio) : 0;
  if (!(std::abs(ratio - whole) < 2 * kSameSpin * whole)) {
    model = without_unsteady_terms(std::move(model));
  }
  for (double& term : model.spin) term *= whole;
  for (Glitch& glitch : model.glitches) {
    for (double& step : glitch.steps) step *= whole;
    glitch.decaying_hertz *= whole;
  }
  model.spin.resize(std::max<std::size_t>(model.spin.size(), 2));
  model.spin[0] = f0;
  model.spin[1] = f1;
  return model;
}

Mjd steady_emission(const TimingModel& model, Mjd arrival) {
  const Mjd emitted = model.emission(arrival);
  return emitted + seconds_ahead(model, emitted);
}

// Where the remainder wraps, the answer is out by a whole turn, which changes no phase.
Mjd unsteady_emission(const TimingModel& model, Mjd steady) {
  const Mjd emitted = steady - seconds_ahead(model, steady);
  return emitted + model.delay_waves.at(emitted);
}

}  // namespace spinseek
