// A task's progress. It holds only canonical numbers, so any back end can resume from it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "app/formats/follow_progress.h"
#include "app/formats/screen_progress.h"
#include "app/formats/work_unit.h"

namespace spinseek {

inline constexpr u32 kCheckpointFormat = 1;

struct Checkpoint {
  u64 unit_id = 0;
  ScreenProgress screen;
  FollowProgress follow{};
};

std::string format_checkpoint(const Checkpoint& checkpoint);

// These throw InputError unless the checkpoint is whole and belongs to the unit.
Checkpoint parse_checkpoint(std::string_view file, const WorkUnit& unit);
Checkpoint read_checkpoint(const std::filesystem::path& path, const WorkUnit& unit);

}  // namespace spinseek
