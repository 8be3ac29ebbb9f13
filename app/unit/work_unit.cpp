#include "app/unit/work_unit.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "app/space/bank.h"
#include "app/space/eras.h"
#include "app/unit/codec.h"
#include "app/unit/envelope.h"
#include "app/unit/old_format.h"

namespace spinseek {
namespace {

constexpr double kLargestValue = 1e12;
constexpr std::size_t kMaxAliases = 256;
constexpr std::size_t kMaxPatches = 1024;

bool is_bounded(const Box& box) {
  return std::ranges::all_of(box, [](const Range& range) {
    return -kLargestValue <= range.low && range.low <= range.high && range.high <= kLargestValue;
  });
}

void check_photons(const WorkUnit& unit) {
  const std::vector<Photon>& faint = unit.faint_photons;
  const auto out_of_range = [](const Photon& photon) {
    return photon.weight > SS_MAX_WEIGHT || photon.arrival > kFarthestArrival ||
           photon.arrival < -kFarthestArrival;
  };
  if (!std::ranges::is_sorted(faint, arrives_earlier) || std::ranges::any_of(faint, out_of_range)) {
    throw InputError("the follow-up's photons are out of order or out of range");
  }
  if (unit.followed > kMaxListLength ||
      faint.size() + unit.workload.photons.size() > SS_MAX_FOLLOW_PHOTONS) {
    throw InputError("its follow-up has too many peaks or photons");
  }
}

Era era_of(const WorkUnit& unit) {
  Ticks first = unit.workload.photons.front().arrival;
  Ticks last = unit.workload.photons.back().arrival;
  if (!unit.faint_photons.empty()) {
    first = std::min(first, unit.faint_photons.front().arrival);
    last = std::max(last, unit.faint_photons.back().arrival);
  }
  return {first, last, unit.search.eras, unit.number % unit.search.eras};
}

void check_cascade(const WorkUnit& unit) {
  const PlannedCascade& cascade = unit.method.cascade;
  if (cascade.stages.size() > SS_MAX_STAGES || cascade.entry < 0 || cascade.bright < 0 ||
      cascade.entry > SS_HIGHEST_LEVEL || cascade.bright > SS_HIGHEST_LEVEL ||
      !Range{0, 1}.holds(cascade.entry_share) || !Range{0, 1e7}.holds(cascade.photons_per_cell)) {
    throw InputError("its cascade has too many stages, or thresholds out of range");
  }
  if (cascade.further.wander_terms > kWanderTerms ||
      follow::columns_for(unit.search.box, unit.workload.comb.spacing != 0, cascade.further)
              .size() > SS_MAX_AXES) {
    throw InputError("its cascade has too many axes");
  }
  const Era era = era_of(unit);
  for (const PlannedStage& stage : cascade.stages) {
    const auto takes = [&](const Photon& photon) {
      return photon.weight >= stage.least_weight && era.holds(photon);
    };
    const auto photons = std::ranges::count_if(unit.workload.photons, takes) +
                         std::ranges::count_if(unit.faint_photons, takes);
    const bool bad_comb = unit.workload.comb.spacing == 0 || stage.comb_width < kNarrowestComb ||
                          stage.comb_width > SS_HALF_TURN;
    if (photons < 2 || photons > kMaxStagePhotons || stage.window < (1 << 16) ||
        (stage.comb_width != 0 && bad_comb)) {
      throw InputError("a stage of its cascade is out of range");
    }
  }
}

void check_unit(const WorkUnit& unit) {
  check_search(unit.search, unit.number);
  check_limits(unit.workload);
  check_photons(unit);
  if (unit.search.eras > 1) check_limits(screen_of(unit));
  check_cascade(unit);
}

}  // namespace

std::vector<Photon> all_photons(const WorkUnit& unit) {
  std::vector<Photon> all;
  std::ranges::merge(unit.workload.photons, unit.faint_photons, std::back_inserter(all),
                     arrives_earlier);
  return all;
}

TemplateRange band_templates(const SlotBand& band, Tiling tiling) {
  if (!(band.mismatch > 0) || band.f2.count == 0 || band.slots > kMaxBandSlots) {
    throw InputError("a band's mismatch or number of templates is out of range");
  }
  const auto first_row = std::make_shared<u64>();
  tiling.put_row = [first_row, rows = band.rows](Parameters& at, u64 row) {
    std::ranges::copy(rows.at(row - *first_row), at.begin() + kA1);
  };
  const bool has_rows = tiling.rows > 0;
  const auto bank = std::make_shared<const Bank>(std::make_shared<const Tiling>(std::move(tiling)),
                                                 band.top_hertz, band.mismatch, band.f2);
  if (band.slots == 0 || band.slots > bank->slots() ||
      band.first_slot > bank->slots() - band.slots) {
    throw InputError("a band names templates that its bank does not have");
  }
  *first_row = bank->row_of(band.first_slot);
  const u64 rows = bank->row_of(band.first_slot + band.slots - 1) - *first_row + 1;
  if (has_rows && band.rows.size() < rows) {
    throw InputError("a band does not list the orbits of its templates");
  }
  return {band.slots, [bank, first = band.first_slot](u32 slot) { return bank->at(first + slot); }};
}

WorkUnit make_work_unit(WorkUnit parts) {
  check_tiling(parts.method.tiling);
  parts.method.tiling.put_row = nullptr;
  parts.workload.cascade.reset();
  parts.workload.bands.clear();
  for (const SlotBand& band : parts.method.bands) {
    parts.workload.bands.push_back(band.band);
    parts.workload.bands.back().templates = band_templates(band, parts.method.tiling);
  }
  check_unit(parts);
  parts.id = fingerprint(UnitCodec::encode(parts));
  return parts;
}

Workload screen_of(const WorkUnit& unit) {
  Workload screen = unit.workload;
  screen.photons = era_of(unit).only_its(std::move(screen.photons));
  return screen;
}

follow::PreparedUnit prepare(const WorkUnit& unit) {
  return {unit.search, screen_of(unit), unit.method.cascade, unit.followed,
          era_of(unit).only_its(all_photons(unit))};
}

// A trial is a real FFT, at 2.5 N log2(N), and a phase for each pair. The cascade and the follow-up
// compute a phase for each photon that they read.
double unit_flops(const WorkUnit& unit) {
  constexpr double kFlopsPerPhase = 40;
  constexpr double kEvaluationsPerFollowed = 16;
  const Workload workload = screen_of(unit);
  const auto photons = static_cast<double>(era_of(unit).only_its(all_photons(unit)).size());
  const double transform =
      2.5 * workload.cells() * workload.log2_cells + kFlopsPerPhase * Pairing(workload).pairs();
  const double cascade = kFlopsPerPhase * unit.method.cascade.photons_per_cell * workload.cells();
  return kFlopsPerPhase * kEvaluationsPerFollowed * unit.followed * photons +
         (transform + cascade) * workload.filled_trials();
}

std::string format_work_unit(const WorkUnit& unit) {
  if (unit.method.bands.size() < unit.workload.bands.size()) {
    throw std::logic_error("a unit that lists its templates cannot be written");
  }
  return seal(FileKind::work_unit, unit.scoring_version, UnitCodec::encode(unit));
}

void check_tiling(const Tiling& tiling) {
  const auto fits = [](const Patch& patch) {
    return is_bounded(patch.box) && patch.fineness >= 1 &&
           patch.metric.size() == patch.free().size();
  };
  if (tiling.patches.empty() || tiling.patches.size() > kMaxPatches ||
      !std::ranges::all_of(tiling.patches, fits)) {
    throw InputError("its patches of sky and orbits are out of bounds");
  }
}

void check_search(const SearchInfo& search, u32 unit_number) {
  if (unit_number >= search.unit_count) {
    throw InputError("it is of unit {} of a search that has {}", unit_number, search.unit_count);
  }
  if (search.eras == 0 || search.eras > kMaxEras || search.unit_count % search.eras != 0) {
    throw InputError("its {} units cannot screen {} eras", search.unit_count, search.eras);
  }
  if (!is_bounded(search.box) || !Range{0, kLargestValue}.holds(search.spin_noise_turns) ||
      !(-1 <= search.f2.low && search.f2.low <= search.f2.high && search.f2.high <= 1) ||
      !Range{0, 1}.holds(search.eccentricity)) {
    throw InputError("a searched range is empty or out of bounds");
  }
  const SearchPriors& priors = search.priors;
  if (std::ranges::any_of(priors.source, [](char c) { return c < ' ' || c > '~'; }) ||
      !Range{0, 1}.holds(priors.coverage) || !Range{0, 1}.holds(priors.sky_coverage)) {
    throw InputError("its priors are out of bounds");
  }
  const TimeStructure& structure = search.summary.structure;
  if (structure.aliases.size() > kMaxAliases || structure.clock_step < 0) {
    throw InputError("it has too many aliases, or a clock that runs backward");
  }
  const auto is_odd = [](u32 harmonic) { return harmonic == 0 || harmonic > SS_MAX_HARMONICS; };
  if (search.harmonics.empty() || search.harmonics.size() > SS_MAX_HARMONICS ||
      std::ranges::any_of(search.harmonics, is_odd)) {
    throw InputError("its harmonics are not from 1 to {}", SS_MAX_HARMONICS);
  }
}

WorkUnit parse_work_unit(std::string_view file) {
  const Unsealed opened = unseal_scored(FileKind::work_unit, file);
  if (opened.version >= kOldestCodecFormat)
    return make_work_unit(UnitCodec::decode<WorkUnit>(opened.contents));
  WorkUnit unit = decode_old_unit(opened.contents);
  check_unit(unit);
  return unit;
}

WorkUnit read_work_unit(const std::filesystem::path& path) {
  return parse_file(path, parse_work_unit);
}

}  // namespace spinseek
