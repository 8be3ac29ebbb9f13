#include "app/photons/weights/psf_tuning.h"

#include <algorithm>

#include "app/photons/weights/field_fit.h"

namespace spinseek {
namespace {

struct Knob {
  double PsfTuning::*value;
  double sigma;  // the prior's width
};
constexpr std::array<Knob, 3> kKnobs = {{{&PsfTuning::log_width, 0.12},
                                         {&PsfTuning::log_floor, 0.2},
                                         {&PsfTuning::log_core_odds, 0.8}}};
constexpr int kPasses = 3;

double log_probability(Field& field, FieldModel& model) {
  field.tune(model.tuning);
  double sum = fit_field(field, model);
  for (const Knob& knob : kKnobs) {
    const double sigmas = model.tuning.*knob.value / knob.sigma;
    sum -= sigmas * sigmas / 2;
  }
  return sum;
}

}  // namespace

// Each parameter in turn moves to the top of a parabola through three fits.
void tune_psf(Field& field, FieldModel& model) {
  double best = log_probability(field, model);
  for (int pass = 0; pass < kPasses; ++pass) {
    const double before = best;
    for (const Knob& knob : kKnobs) {
      const FieldModel start = model;
      const auto tried_at = [&](double sigmas) {
        FieldModel tried = start;
        tried.tuning.*knob.value += sigmas * knob.sigma;
        const double reached = log_probability(field, tried);
        if (reached > best) {
          best = reached;
          model = std::move(tried);
        }
        return reached;
      };
      const double middle = best;
      const double below = tried_at(-0.5);
      const double above = tried_at(0.5);
      const double curvature = 2 * middle - below - above;
      if (curvature > 0) tried_at(std::clamp((above - below) / (4 * curvature), -2.0, 2.0));
    }
    if (best < before + 1) break;
  }
  field.tune(model.tuning);
}

}  // namespace spinseek
