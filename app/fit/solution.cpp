#include "app/fit/solution.h"

#include <cmath>
#include <utility>

#include "app/plan/search_photons.h"
#include "app/timing/par_file.h"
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
  TimingModel model = std::move(known);
  model.epoch = epoch_of(search);
  model.spin = {spin[kF0], spin[kF1]};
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

}  // namespace spinseek
