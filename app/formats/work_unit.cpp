#include "app/formats/work_unit.h"

#include <algorithm>

#include "app/formats/archive.h"
#include "app/formats/container.h"
#include "app/formats/fields.h"

namespace spinseek {

template <class Archive>
void fields(Archive& archive, WorkUnit& unit) {
  archive(unit.scoring_version, unit.search, unit.number, unit.workload, unit.followed,
          unit.faint_photons);
}

namespace {

void check_follow_up(const WorkUnit& unit) {
  const std::vector<Photon>& faint = unit.faint_photons;
  const auto out_of_range = [](const Photon& photon) {
    return photon.weight > SS_MAX_WEIGHT || photon.arrival > kFarthestArrival ||
           photon.arrival < -kFarthestArrival;
  };
  if (!std::is_sorted(faint.begin(), faint.end(), arrives_earlier) ||
      std::any_of(faint.begin(), faint.end(), out_of_range)) {
    throw InputError("the follow-up's photons are out of order or out of range");
  }
  if (unit.followed == 0) return;
  if (unit.followed > unit.workload.list_length || unit.search.harmonics.empty() ||
      faint.size() + unit.workload.photons.size() > SS_MAX_FOLLOW_PHOTONS) {
    throw InputError("its follow-up has too many peaks or photons, or no harmonic");
  }
}

}  // namespace

std::vector<Photon> all_photons(const WorkUnit& unit) {
  const std::vector<Photon>& screened = unit.workload.photons;
  std::vector<Photon> all(screened.size() + unit.faint_photons.size());
  std::merge(screened.begin(), screened.end(), unit.faint_photons.begin(), unit.faint_photons.end(),
             all.begin(), arrives_earlier);
  return all;
}

void check_scoring_version(u32 version) {
  if (version != kScoringVersion) {
    throw InputError("it needs scoring version {}, and this spinseek knows only {}", version,
                     kScoringVersion);
  }
}

u64 unit_id(const WorkUnit& unit) { return fingerprint(encode(unit)); }

std::string format_work_unit(const WorkUnit& unit) {
  return seal(FileKind::work_unit, kWorkUnitFormat, encode(unit));
}

WorkUnit parse_work_unit(std::string_view file) {
  auto unit = decode<WorkUnit>(unseal(FileKind::work_unit, kWorkUnitFormat, file).contents);
  check_scoring_version(unit.scoring_version);
  if (unit.number >= unit.search.unit_count) {
    throw InputError("it is unit {} of a search that has {}", unit.number, unit.search.unit_count);
  }
  check_limits(unit.search);
  check_limits(unit.workload);
  check_follow_up(unit);
  return unit;
}

WorkUnit read_work_unit(const std::filesystem::path& path) {
  return parse_file(path, parse_work_unit);
}

}  // namespace spinseek
