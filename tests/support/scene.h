// A simulated observation and a box to search in it, for the tests of planning and reports.
#pragma once

#include "app/fit/solution.h"
#include "app/photons/simulation.h"
#include "app/plan/plan.h"

namespace spinseek::testing {

inline constexpr double kArcsecond = kRadiansPerDegree / 3600;

struct Scene {
  Simulation observation{.photons = 1500, .span_days = 1000, .source_fraction = 0.6, .pulsars = {}};
  Mjd epoch{55500, 0};
  std::optional<Orbit> known_orbit;
  SearchRequest request;
  Depth depth = with_given(kPlainDepth, {.window = 0x1p18});

  Range& operator[](Parameter i) { return request.box[i]; }
  void set_sky_radius(double radians) {
    request.box[kEast] = request.box[kNorth] = {-radians, radians};
  }

  TimingModel known() const {
    TimingModel model;
    model.position = observation.position;
    model.orbit = known_orbit;
    return model;
  }
  TimingModel model(const Parameters& at) const {
    return model_of(at, search_about(known(), epoch), known());
  }
  SearchPhotons source() const { return {simulate(observation), known(), epoch}; }
  Plan plan() const { return {source(), request, depth}; }
};

}  // namespace spinseek::testing
