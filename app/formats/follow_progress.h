// How far the follow-up of a unit has come: what a checkpoint keeps of that stage.
#pragma once

#include <vector>

#include "app/formats/parameters.h"

namespace spinseek {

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

template <class Archive>
void fields(Archive& archive, Track& track) {
  archive(track.peak, track.at, track.score);
}

template <class Archive>
void fields(Archive& archive, FollowProgress& progress) {
  archive(progress.stages_done, progress.tracks);
}

}  // namespace spinseek
