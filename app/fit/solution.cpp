#include "app/fit/solution.h"

#include <cmath>
#include <utility>

#include "app/plan/search_photons.h"
#include "app/timing/par_file.h"
#include "app/timing/unsteady_terms.h"
#include "base/error.h"

namespace spinseek {

TimingModel known_model(const SearchInfo& search) {
  if (search.summary.known_par.empty()) return {};
  try {
    return parse_par(search.summary.known_par).model;
  } catch (const InputError& error) {
    throw InputError("the results' description of their source is damaged: {}", error.what());
  }
}

TimingModel model_of(const Parameters& spin, const SearchInfo& search, TimingModel known) {
  TimingModel model = with_spin(std::move(known), spin[kF0], spin[kF1]);
  model.epoch = epoch_of(search);
  if (model.position) {
    SkyPosition& position = *model.position;
    position = at_epoch(position, model.epoch);
    position.ra_degrees = search.ra_degrees;
    position.dec_degrees = search.dec_degrees;
    if (spin[kEast] != 0 || spin[kNorth] != 0) {
      const SkyAxes axes = sky_axes(position);
      const double toward =
          std::sqrt(std::max(1 - std::pow(std::hypot(spin[kEast], spin[kNorth]), 2), 0.0));
      position = position_toward(
          spin[kEast] * axes.east + spin[kNorth] * axes.north + toward * axes.toward, position);
    }
  }
  if (!model.orbit && spin[kFb] > 0) {
    model.orbit =
        circular_orbit(1 / (spin[kFb] * kSecondsPerDay), spin[kA1], model.epoch + spin[kTasc]);
  }
  if (model.orbit) add_eccentricity(*model.orbit, spin[kEps1], spin[kEps2]);
  add_turns(model, model.epoch, {0, 0, 0, spin[kF2]});
  return model;
}

FitStart fit_start(const TimingModel& model, const Box& box) {
  FitStart start{model, model, {}};
  Freedoms& freedoms = start.freedoms;
  freedoms[Term::f0] = {Freedom::free};
  const auto free_if_searched = [&](Term term, Parameter searched, double unit = 1) {
    if (!box[searched].fixed()) freedoms[term] = {Freedom::free, box[searched].width() * unit};
  };
  free_if_searched(Term::f1, kF1);
  free_if_searched(Term::position, kEast);
  free_if_searched(Term::a1, kA1);
  free_if_searched(Term::fb0, kFb);
  free_if_searched(Term::node, kTasc, box[kFb].high);
  return start;
}

// A tested term must start from what the box holds, and only the guess from what was found.
FitStart fit_start(const Candidate& candidate, const SearchInfo& search) {
  const Parameters& spin = candidate.spin;
  const Box& box = search.box;
  Parameters plain = spin;
  plain[kF2] = box[kF2].fixed() ? box[kF2].low : 0;
  // An eccentricity of so many turns is in no doubt, and too large to be fitted from 0.
  const bool is_eccentric = std::hypot(spin[kEps1], spin[kEps2]) * spin[kA1] * spin[kF0] > 2;
  for (const Parameter i : {kEps1, kEps2}) {
    if (!is_eccentric) plain[i] = box[i].fixed() ? box[i].low : 0;
  }
  const TimingModel known = known_model(search);
  FitStart start = fit_start(model_of(plain, search, known), box);
  if (is_eccentric) start.freedoms[Term::eccentricity] = {Freedom::free};

  TimingModel& guess = start.guess = model_of(spin, search, known);
  const Mjd about = guess.epoch + candidate.wander.about_seconds;
  const ByDegree& derivatives = candidate.wander.derivatives;
  if (guess.orbit) {
    add_orbits(*guess.orbit, about, {derivatives.begin(), derivatives.end()});
  } else {
    add_turns(guess, about, {derivatives.begin(), derivatives.end()});
  }
  return start;
}

}  // namespace spinseek
