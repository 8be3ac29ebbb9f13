#include "app/formats/work_unit.h"

#include "app/formats/archive.h"
#include "app/formats/container.h"
#include "app/formats/fields.h"

namespace spinseek {

template <class Archive>
void fields(Archive& archive, WorkUnit& unit) {
  archive(unit.scoring_version, unit.search, unit.number, unit.workload);
}

u64 unit_id(const WorkUnit& unit) { return fingerprint(encode(unit)); }

std::string format_work_unit(const WorkUnit& unit) {
  return seal(FileKind::work_unit, kWorkUnitFormat, encode(unit));
}

WorkUnit parse_work_unit(std::string_view file) {
  auto unit = decode<WorkUnit>(unseal(FileKind::work_unit, kWorkUnitFormat, file).contents);
  if (unit.scoring_version != kScoringVersion) {
    throw InputError("it needs scoring version {}, and this spinseek knows only {}",
                     unit.scoring_version, kScoringVersion);
  }
  if (unit.number >= unit.search.unit_count) {
    throw InputError("it is unit {} of a search that has {}", unit.number, unit.search.unit_count);
  }
  check_limits(unit.workload);
  return unit;
}

WorkUnit read_work_unit(const std::filesystem::path& path) {
  return parse_file(path, parse_work_unit);
}

}  // namespace spinseek
