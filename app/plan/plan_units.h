// Makes any of a plan's work units. A saved plan holds all that this takes.
#pragma once

#include <memory>
#include <vector>

#include "app/plan/bands.h"
#include "app/unit/work_unit.h"

namespace spinseek {

// A plan's trials run through its bands in turn, by template and then by f1 step. Each unit takes a
// stretch of them, of equal cost, in one era.
struct PlanUnits {
  WorkUnit blank;  // with no tiling and no bands
  std::shared_ptr<const Tiling> tiling;
  std::vector<PlannedBand> bands;
  std::vector<double> cost_before;  // each band, and last the cost of them all

  WorkUnit unit(u32 number) const {
    const u32 eras = blank.search.eras;
    return part(number / eras, blank.search.unit_count / eras, number);
  }
  // One of `count` equal parts of the trials, as the unit of that number.
  WorkUnit part(u32 index, u32 count, u32 number) const;
  // Units differ from each other only in this and in their numbers.
  std::vector<SlotBand> bands_of(u32 number) const;

  // The first trials of one band, on all of its templates, whatever the priors cut away.
  Workload uncut_trials(const PlannedBand& band, u32 trials) const;
  // A unit of just that band's first trial.
  WorkUnit first_trial(const PlannedBand& band) const;
};

}  // namespace spinseek
