// A task's progress. It holds only canonical numbers, so any back end can resume from it.
#pragma once

#include <string>
#include <string_view>

#include "app/scoring/v1/follow_progress.h"
#include "app/scoring/v1/work_unit.h"
#include "app/screen/screen_progress.h"

namespace spinseek::v1 {

struct Checkpoint {
  u64 unit_id = 0;
  ScreenProgress screen;
  FollowProgress follow{};
};

std::string format_checkpoint(const Checkpoint& checkpoint);

// Throws InputError unless the checkpoint is whole and belongs to the unit.
Checkpoint parse_checkpoint(std::string_view file, const WorkUnit& unit);

}  // namespace spinseek::v1
