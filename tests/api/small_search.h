// A search of a bright simulated pulsar that takes a fraction of a second.
#pragma once

#include "app/api/simulate.h"
#include "app/request/plan_request.h"

namespace spinseek::testing {

inline constexpr double kSpin = 20.25;

inline api::SimulateRequest small_pulsar() {
  api::SimulateRequest request;
  request.photons = 1000;
  request.days = 200;
  request.source_fraction = 0.7;
  request.f0 = kSpin;
  request.f1 = -5e-14;
  return request;
}

// Its photons are in memory, and it has no folder.
inline PlanRequest small_search() {
  Observer deaf;
  PlanRequest request;
  request.photons = api::simulate(small_pulsar(), deaf).photons.value();
  request.box.f0 = {20.2, 20.3};
  request.box.f1 = {-1e-12, 0};
  request.box.depth.window = 262144;
  request.box.follow_up = 4;
  request.units = 3;
  request.run.backend = "cpu";
  request.run.nthreads = 1;
  return request;
}

}  // namespace spinseek::testing
