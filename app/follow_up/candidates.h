// What the follow-up is given, and what it finds. A result and a checkpoint store these.
#pragma once

#include <vector>

#include "app/screen/screen_progress.h"
#include "app/space/wander.h"

namespace spinseek {

// A cell of the screen, with the signal that it stands for.
struct Peak {
  ListedCell cell;
  Parameters at{};  // The signal may be a harmonic of the spin.
  double binned_s = 0;
  double s = 0;
  Level cascade_score = 0;  // in the cascade's last stage; 0 for a listed cell
};

// The screen's output for one unit. Peaks are numbered through the first list, then the second.
struct Peaks {
  std::vector<Peak> listed{};        // by S, best first; binning aliases included
  std::vector<Peak> passed_cells{};  // by their score in the cascade, best first

  std::size_t peak_count() const { return listed.size() + passed_cells.size(); }
  const Peak& peak(u32 number) const {
    return number < listed.size() ? listed[number] : passed_cells.at(number - listed.size());
  }
};

// A candidate in the follow-up. While the window grows, `at` is a signal and `score` is its S.
// After the last stage, `at` is the pulsar's spin and `score` is its H.
struct FollowedCandidate {
  u32 peak = 0;  // the number of the peak that it started from
  Parameters at{};
  double score = 0;
};

// A signal's best semicoherent detection, at the window where it stood farthest above noise.
struct BestDetection {
  u32 peak = 0;
  Parameters spin{};
  Wander wander{};
  double window_seconds = 0;
  double minus_ln_p = 0;  // p bounds the chance that noise has this S in one trial.
  double power = 0;       // Its strongest harmonic would have this power if it were coherent.
  double h = 0;
  double stretch = 1;  // All these are of one stretch, which has this share of its era's photons.
};

struct FollowProgress {
  u32 stages_done = 0;
  std::vector<FollowedCandidate> candidates;  // best first
};

}  // namespace spinseek
