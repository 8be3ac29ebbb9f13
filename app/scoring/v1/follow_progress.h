// How far the follow-up of a unit has come: what a checkpoint keeps of that stage.
#pragma once

#include <vector>

#include "app/scoring/v1/parameters.h"

namespace spinseek::v1 {

// One peak on its way to a timing solution.
struct Track {
  u32 peak = 0;  // its place in the result's list
  Parameters at{};
  double score = 0;  // S while the window grows, then H

  bool operator==(const Track&) const = default;
};

struct FollowProgress {
  u32 stages_done = 0;
  std::vector<Track> tracks;  // best first
};

}  // namespace spinseek::v1
