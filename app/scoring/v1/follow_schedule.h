// The stages of a follow-up and the work in each.
#pragma once

#include <span>
#include <vector>

#include "app/scoring/v1/search_info.h"

namespace spinseek::v1 {

// A window is this many segments long, since a segment pairs with two on either side.
inline constexpr Ticks kSegmentsPerWindow = 5;

struct FollowStage {
  enum class Kind {
    semicoherent,
    coherent,  // the power of the signal's own frequency
    spin,      // H, for each spin that the signal may come from
  };
  Kind kind = Kind::semicoherent;
  u32 log2_segment_ticks = 0;

  u32 tracks = 0;  // the best so many go on to this stage, and any bright ones
  u32 scatter_points = 0;
  double scatter_radius = 0;
  std::vector<double> arms;  // of each round's cross

  double sideband_window = 0;  // in seconds; if over 0, the stage first looks past sidebands

  // The points to be scored, with an H counting as the several that it costs.
  double work = 0;
};

// `photons` are those that the follow-up uses; `window` is the screen's.
std::vector<FollowStage> follow_schedule(std::span<const Photon> photons, Ticks window,
                                         u32 followed, const SearchInfo& search);

// The work of scoring one point, in those units.
double point_work(u32 harmonics);

}  // namespace spinseek::v1
