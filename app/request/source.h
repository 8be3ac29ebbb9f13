// A request's photons and box, read and put in the planner's terms.
#pragma once

#include "app/plan/search_photons.h"
#include "app/report/report.h"
#include "app/request/photon_input.h"
#include "app/request/plan_request.h"
#include "app/request/target.h"

namespace spinseek {

struct Source {
  PhotonOrigin origin;
  u64 fingerprint = 0;  // of the photon files and of the flags that they were read with
  Target target;
  SearchPhotons photons;
};

// Throws InputError.
Source read_source(const PlanRequest& request);

// The fastest spin that times of this coarseness can show in that harmonic, in Hz. Above half the
// clock's frequency, every signal is an alias of a slower one.
double fastest_visible_spin(const TimeStructure& structure, u32 harmonic);

inline Provenance provenance_of(const PhotonInput& input, const PhotonOrigin& origin,
                                const std::string& command) {
  const auto* options = files_behind(input);
  return {options != nullptr ? options->files : std::vector{origin.name}, origin.weighting,
          origin.timing, command};
}

}  // namespace spinseek
