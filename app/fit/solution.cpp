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
  return model;
}

FitStart fit_start(const TimingModel& model, const HigherOrderTerms& higher_order, const Box& box) {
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

  add_turns(start.guess, model.epoch, {0, 0, 0, higher_order.f2});
  if (!start.model.orbit || !start.guess.orbit) return start;
  Orbit& orbit = *start.guess.orbit;
  add_orbits(orbit, orbit.ascending_node(),
             {0, 0, higher_order.fb[0], higher_order.fb[1], higher_order.fb[2]});
  add_eccentricity(orbit, higher_order.eps1, higher_order.eps2);
  // An eccentricity of so many turns is in no doubt, and too large to be fitted from 0.
  if (std::hypot(higher_order.eps1, higher_order.eps2) * orbit.a1_light_seconds * model.spin[0] >
      2) {
    add_eccentricity(*start.model.orbit, higher_order.eps1, higher_order.eps2);
    freedoms[Term::eccentricity] = {Freedom::free};
  }
  return start;
}

FitStart fit_start(const Candidate& candidate, const SearchInfo& search) {
  return fit_start(model_of(candidate.spin, search, known_model(search)), candidate.higher_order,
                   search.box);
}

}  // namespace spinseek
