// A self-contained piece of a search. It fixes everything that bears on its result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/scoring/v1/search_info.h"
#include "kernels/backend/workload.h"

namespace spinseek::v1 {

inline constexpr u32 kFormat = 1;
inline constexpr u32 kScoringVersion = 1;

// A back end's Band, with every template written out.
struct ListedBand {
  Frequency centre = 0;
  u32 first_cell = 0;
  u32 end_cell = 0;
  SpinDown f1_first = 0;
  SpinDown f1_step = 0;
  u32 f1_count = 1;
  std::vector<Template> templates;
};

struct WorkUnit {
  u32 scoring_version = kScoringVersion;
  SearchInfo search;
  u32 number = 0;  // from 0, below search.unit_count

  // As in a Workload.
  std::vector<Photon> photons;
  Ticks window = 0;
  Frequency frequency_step = 0;
  u32 log2_cells = 0;
  u32 log2_bucket_cells = 0;
  u32 list_length = 0;
  std::vector<ListedBand> bands;

  // The best peaks of this many unrelated signals are followed up, with the screened photons and
  // these others, which were too faint to screen.
  u32 followed = 0;
  std::vector<Photon> faint_photons;  // by arrival
};

// What a back end loads.
Workload workload_of(const WorkUnit& unit);

// All of a unit's photons, by arrival.
std::vector<Photon> all_photons(const WorkUnit& unit);

// The fingerprint by which results and checkpoints name their unit.
u64 unit_id(const WorkUnit& unit);

std::string format_work_unit(const WorkUnit& unit);

// From what the envelope holds. Throws InputError unless the unit is within every limit.
WorkUnit decode_work_unit(std::string_view contents);

}  // namespace spinseek::v1
