// How far a unit has come. It holds only exact numbers, so any back end can go on from it.
#pragma once

#include <string>
#include <string_view>

#include "app/unit/work_unit.h"

namespace spinseek {

struct Checkpoint {
  u64 unit_id = 0;
  ScreenProgress screen{};
  FollowProgress follow{};
};

std::string format_checkpoint(const Checkpoint& checkpoint);

// Throws InputError unless the file is whole and belongs to this unit.
Checkpoint parse_checkpoint(std::string_view file, const WorkUnit& unit);

}  // namespace spinseek
