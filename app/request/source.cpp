#include "app/request/source.h"

#include "app/folder/plan_folder.h"
#include "app/folder/search_folder.h"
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

// The peak of a steady survey is too narrow to matter, and counts as none.
double zero_peak_hertz(const TimeStructure& structure) {
  constexpr double kAboveNoise = 10;
  constexpr Range kWidths{0.03, 2000};
  double widest = 0;
  for (double hertz = kWidths.low; hertz < kWidths.high; hertz *= 2) {
    if (structure.most_s(hertz, 1) > kAboveNoise) widest = 2 * hertz;
  }
  return widest;
}

// A folder goes on as it was begun, and releases before 0.3 took what was left out for zero.
LeftOut left_out_of(const PlanRequest& request) {
  if (request.box.depth.window) return {};
  if (!request.out) return {true};
  for (const std::filesystem::path& folder : {*request.out, *request.out / region_place(0)}) {
    if (const std::optional<PlanSummary> stored = read_plan_summary(folder))
      return {stored->has_defaults, stored->default_sky_radius};
  }
  return {true};
}

}  // namespace

Source read_source(const PlanRequest& request) {
  const TimingModel known = known_before(request.box);
  const PhotonList list = load_photons(request.photons, known.position);
  Target target = target_of(request.box, known, list, left_out_of(request));
  warn_if_outside_span(list, target.known);
  SearchPhotons photons(list, target.known, target.epoch);
  target.request.zero_peak_hertz = zero_peak_hertz(photons.structure());
  keep_below_clock(target.request, photons.structure(), list.name);
  return {list, photon_fingerprint(request.photons), std::move(target), std::move(photons)};
}

double fastest_visible_spin(const TimeStructure& structure, u32 harmonic) {
  return 0.5 / structure.clock_step / harmonic;  // A step of 0 gives infinity.
}

}  // namespace spinseek
