// A self-contained piece of a search. It fixes everything that bears on its result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/space/method.h"
#include "app/space/search_info.h"

namespace spinseek::v2 {

inline constexpr u32 kFormat = 2;
inline constexpr u32 kScoringVersion = 2;

struct WorkUnit {
  u32 scoring_version = kScoringVersion;
  SearchInfo search;
  u32 number = 0;  // from 0, below search.unit_count

  Workload screen;  // without its bands and its cascade, which come from these:
  UnitMethod method;

  // At most so many finalists are followed up, with the screened photons and these others.
  u32 followed = 0;
  std::vector<Photon> faint_photons;  // by arrival
};

// Without the cascade, whose tables take some milliseconds to make.
Workload workload_of(const WorkUnit& unit);

// All of a unit's photons, by arrival.
std::vector<Photon> all_photons(const WorkUnit& unit);

// The fingerprint by which results and checkpoints name their unit.
u64 unit_id(const WorkUnit& unit);

std::string format_work_unit(const WorkUnit& unit);

// From what the envelope holds. Throws InputError unless the unit is within every limit.
WorkUnit decode_work_unit(std::string_view contents);

// Throws InputError unless a Bank can be made of it.
void check_tiling(const Tiling& tiling);

// Throws InputError unless what a unit or a result says of its search is within every limit.
void check_search(const SearchInfo& search, u32 unit_number);

}  // namespace spinseek::v2
