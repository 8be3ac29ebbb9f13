// A self-contained part of a search. It fixes everything that bears on its result.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/follow_up/prepared_unit.h"

namespace spinseek {

// The layout of the units, results, checkpoints and jobs that this program writes.
inline constexpr u32 kFormat = 3;
// Results of one unit are the same bytes wherever this number is the same.
inline constexpr u32 kScoringVersion = 3;

struct WorkUnit {
  // The scoring of the release that planned it. This program crunches every unit by its own.
  u32 scoring_version = kScoringVersion;
  SearchInfo search;
  u32 number = 0;  // from 0, below search.unit_count

  // The screen, with its bands and without its cascade. The bands are made from those of `method`.
  // If that has none, they list their templates, and the unit cannot be written to a file.
  Workload workload;
  UnitMethod method;

  u32 followed = 0;                   // the most candidates to follow up
  std::vector<Photon> faint_photons;  // by arrival; the screen does not use them

  u64 id = 0;  // the fingerprint by which results and checkpoints name their unit
};

// Fills in the workload's bands from the method's, and the id. Throws InputError unless the unit is
// within every limit.
WorkUnit make_work_unit(WorkUnit parts);

// Throws InputError if the band names templates that the tiling does not have.
TemplateRange band_templates(const SlotBand& band, Tiling tiling);

// The screened and the faint photons, by arrival.
std::vector<Photon> all_photons(const WorkUnit& unit);

// Its workload, with only the photons of its era.
Workload screen_of(const WorkUnit& unit);

// Makes the pairs and the cascade's tables, which takes some milliseconds.
follow::PreparedUnit prepare(const WorkUnit& unit);

// Credit is paid by this count. It is the textbook method's, so it stays the same however fast the
// kernels become.
double unit_flops(const WorkUnit& unit);

std::string format_work_unit(const WorkUnit& unit);

// These throw InputError unless the file is whole, of a known format and within every limit.
WorkUnit parse_work_unit(std::string_view file);
WorkUnit read_work_unit(const std::filesystem::path& path);

// Throws InputError unless a Bank can be made of the tiling.
void check_tiling(const Tiling& tiling);

// Throws InputError unless what a unit or a result says of its search is within every limit.
void check_search(const SearchInfo& search, u32 unit_number);

}  // namespace spinseek
