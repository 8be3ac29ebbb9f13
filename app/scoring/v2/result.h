// The answer to a work unit, and how far one has come. Both are the same bytes on every machine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/scoring/v2/work_unit.h"
#include "app/screen/screen_progress.h"

namespace spinseek::v2 {

// A cell, with what it stands for spelled out.
struct Peak {
  ListedCell cell;
  Parameters at{};  // of the signal, which may be a harmonic of the spin
  double binned_s = 0;
  double s = 0;
  Level cascade_score = 0;  // on the last rung, if it is here as a finalist
};

// A peak on its way through the follow-up.
struct Track {
  u32 peak = 0;  // counted through the listed cells, and then the finalists
  Parameters at{};
  double score = 0;  // S; at the end H, and `at` is then a spin
};

// A signal at the window where it stood farthest above noise.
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
  u32 scoring_version = kScoringVersion;
  SearchInfo search;
  u32 unit_number = 0;
  u64 unit_id = 0;
  std::vector<Peak> listed{};      // by S, best first; ghosts included
  std::vector<Peak> finalists{};   // by their cascade's score, best first
  std::vector<Track> solutions{};  // by H, best first
  std::vector<Sighting> sightings{};

  const Peak& peak(u32 number) const {
    return number < listed.size() ? listed[number] : finalists.at(number - listed.size());
  }
};

struct FollowProgress {
  u32 stages_done = 0;
  std::vector<Track> tracks;  // best first
};

struct Checkpoint {
  u64 unit_id = 0;
  ScreenProgress screen{};
  FollowProgress follow{};
};

std::string format_result(const Result& result);
// From what the envelope holds. Throws InputError unless the result is well formed.
Result decode_result(std::string_view contents);

std::string format_checkpoint(const Checkpoint& checkpoint);
// Throws InputError unless it is whole and belongs to this unit, which has this id and workload.
Checkpoint parse_checkpoint(std::string_view file, u64 unit_id, const Workload& workload);

}  // namespace spinseek::v2
