// What the planner puts into a unit about how to search: its templates, and its cascade.
#pragma once

#include <array>
#include <vector>

#include "app/space/bank.h"
#include "app/space/wander.h"
#include "kernels/backend/workload.h"

namespace spinseek {

inline constexpr u32 kMaxStagePhotons = 1U << 16;
inline constexpr u32 kMaxBandSlots = 1U << 31;
inline constexpr Turns kNarrowestComb = SS_HALF_TURN >> 9;

struct PlannedStage {
  Ticks window = 0;
  Turns comb_width = 0;  // 0 for no comb
  u32 least_weight = 0;  // of the photons that it takes
  Level threshold = 0;
};

// A stage with a comb reads its photons along the orbital phase. After the first two, which most
// candidates take, it reads them along time too.
inline u32 stage_crossings(const PlannedStage& stage, std::size_t number) {
  return stage.comb_width != 0 && number >= 2 ? 2 : 1;
}

// The axes that a cascade frees beside the spin, the sky and a circular orbit.
struct FurtherAxes {
  bool f2 = false;
  bool eccentricity = false;
  u32 wander_terms = 0;
};

// With no stages there is no cascade, and the follow-up starts from the listed cells.
struct PlannedCascade {
  Level entry = 0;
  Level bright = 0;
  std::vector<PlannedStage> stages;
  // What noise should cost. These bear on credit and on a device's choices, and on no result.
  double entry_share = 0;  // of the cells
  double photons_per_cell = 0;
  FurtherAxes further{};
};

// A Band whose templates are a run of the slots of the Bank for this frequency and mismatch.
struct SlotBand {
  Band band;  // without its templates
  double top_hertz = 0;
  double mismatch = 0;
  u64 first_slot = 0;
  u32 slots = 0;
  // The a1, fb and tasc of the bank file's rows that those slots have, from the first slot's on.
  std::vector<std::array<double, 3>> rows;
  F2Steps f2{};
};

struct UnitMethod {
  Tiling tiling;  // without put_row
  std::vector<SlotBand> bands;
  PlannedCascade cascade;
};

}  // namespace spinseek
