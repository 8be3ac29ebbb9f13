// A plan's two files, which docs/reference describes. plan.json says what the plan is, for people,
// scripts and resuming. plan.bin has all that making its units takes, so that neither the photon
// files nor the planner are needed again.
#pragma once

#include <string>
#include <string_view>
#include "app/plan/plan.h"
#include "app/plan/plan_units.h"

namespace spinseek {

// The cost model's time on each of its devices.
struct ModelSeconds {
  double h100 = 0;
  double cpu_core = 0;

  void add(const ModelSeconds& more, double share = 1) {
    h100 += share * more.h100;
    cpu_core += share * more.cpu_core;
  }
};

// Such as "2 min on an H100, or 9.1 h on one CPU core".
std::string format_seconds(const ModelSeconds& seconds);

struct PlanSummary {
  u64 id = 0;
  u32 scoring = 0;
  u32 units = 0;
  GivenDepth depth;          // A plan of an earlier scoring may lack some of the settings.
  std::string json;          // the whole file
  bool has_defaults = true;  // Before release 0.3, what a box left out was zero.
  std::optional<double> default_sky_radius{};  // in arcseconds, if the planner chose it
  ModelSeconds seconds{};
  u64 photons = 0;
  u64 pairs = 0;
};

PlanSummary summary_of(const Plan& plan, std::optional<double> default_sky_radius = {});

// Throws InputError.
PlanSummary parse_plan_summary(std::string_view json);

struct PlanFile {
  // Jobs name this unit as their shared one, so its bytes are kept, whatever zlib is here.
  std::string first_unit_file;
  WorkUnit first_unit;
  PlanUnits units;
};

std::string format_plan_file(const PlanUnits& units);

// Throws InputError.
PlanFile parse_plan_file(std::string_view file);

}  // namespace spinseek
