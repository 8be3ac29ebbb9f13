// How far the screening of a unit has come: what a checkpoint keeps of that stage.
#pragma once

#include <vector>

#include "kernels/common/score.h"
#include "kernels/common/survivor.h"

namespace spinseek {

struct ListedCell {
  u32 band = 0;
  CellAddress address{};
  Score score{};
};

// A cell that passed the cascade, with its score in the last stage.
struct ListedPass {
  ListedCell cell;
  Level score = 0;
};

struct ScreenProgress {
  // Trials are counted by band, then template, then spin-down.
  u64 trials_done = 0;
  // By binned score, best first. It may hold cells of later trials, which does no harm: to offer a
  // cell twice changes nothing.
  std::vector<ListedCell> cells;
  std::vector<ListedPass> passed_cells{};  // likewise
};

}  // namespace spinseek
