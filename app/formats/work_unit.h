// A self-contained piece of a search. It fixes everything that bears on its result.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "app/formats/search_info.h"
#include "app/formats/workload.h"

namespace spinseek {

inline constexpr u32 kWorkUnitFormat = 1;
inline constexpr u32 kScoringVersion = 1;

// Throws InputError for one that this program cannot reproduce.
void check_scoring_version(u32 version);

struct WorkUnit {
  u32 scoring_version = kScoringVersion;
  SearchInfo search;
  u32 number = 0;  // from 0, below search.unit_count
  Workload workload;

  // The best peaks of this many unrelated signals are followed up, with the workload's photons and
  // these others, which were too faint to screen.
  u32 followed = 0;
  std::vector<Photon> faint_photons{};  // by arrival
};

// All of a unit's photons, by arrival.
std::vector<Photon> all_photons(const WorkUnit& unit);

// The fingerprint by which results and checkpoints name their unit.
u64 unit_id(const WorkUnit& unit);

std::string format_work_unit(const WorkUnit& unit);

// These throw InputError unless the unit is whole and within every limit.
WorkUnit parse_work_unit(std::string_view file);
WorkUnit read_work_unit(const std::filesystem::path& path);

}  // namespace spinseek
