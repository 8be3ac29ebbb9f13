// The answer to a work unit, in the terms that every scoring version shares.
#pragma once

#include <string>
#include <vector>

#include "app/screen/screen_progress.h"
#include "app/space/search_info.h"

namespace spinseek {

// A cell of the screen, with what it stands for spelled out.
struct Peak {
  ListedCell cell;
  Parameters at{};  // of the signal, which may be a harmonic of the spin
  double binned_s = 0;
  double s = 0;
};

// A peak that was followed to the end.
struct Solution {
  u32 peak = 0;  // its place in the result
  Parameters spin{};
  double h = 0;
};

// A signal at the window where it stood farthest above noise, with all that may bend its phase.
struct Sighting {
  u32 peak = 0;
  Parameters spin{};
  Bends bends{};
  double window_seconds = 0;
  double surprise = 0;  // noise has its S in one trial with a chance under exp(-this)
  double power = 0;     // that its strongest harmonic would have if it were coherent
  double h = 0;
};

struct Result {
  std::string file;  // the same bytes from every machine
  u32 scoring_version = 0;
  SearchInfo search;
  u32 unit_number = 0;
  u64 unit_id = 0;
  std::vector<Peak> peaks;          // by S, best first; ghosts included
  std::vector<Solution> solutions;  // by H, best first
  std::vector<Sighting> sightings{};
};

}  // namespace spinseek
