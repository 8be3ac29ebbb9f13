#include "app/request/source.h"

#include "base/error.h"
#include "base/log.h"

namespace spinseek {
namespace {

void keep_below_clock(SearchRequest& request, const TimeStructure& structure,
                      const std::string& name) {
  const double step = structure.clock_step;
  const double highest = fastest_visible_spin(structure, request.harmonics.front());
  Range& spins = request.box[kF0];
  if (spins.high <= highest) return;
  if (spins.low >= highest) {
    throw InputError(
        "{}: its times come in steps of {:.4g} s, which cannot show a spin over {:.4g} Hz", name,
        step, highest);
  }
  log::warning("{}: its times come in steps of {:.4g} s, so spins over {:.4g} Hz are left out",
               name, step, highest);
  request.limit_only({spins.low, highest});
  spins.high = highest;
}

}  // namespace

Source read_source(const PlanRequest& request) {
  const TimingModel known = known_before(request.box);
  const PhotonList list = load_photons(request.photons, known.position);
  Target target = target_of(request.box, known, list);
  warn_if_outside_span(list, target.known);
  SearchPhotons photons(list, target.known, target.epoch);
  keep_below_clock(target.request, photons.structure(), list.name);
  return {list, photon_fingerprint(request.photons), std::move(target), std::move(photons)};
}

double fastest_visible_spin(const TimeStructure& structure, u32 harmonic) {
  return 0.5 / structure.clock_step / harmonic;  // A step of 0 gives infinity.
}

}  // namespace spinseek
