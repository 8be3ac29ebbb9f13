#include "app/formats/result.h"

#include <algorithm>

#include "app/formats/archive.h"
#include "app/formats/container.h"
#include "app/formats/fields.h"
#include "app/formats/work_unit.h"

namespace spinseek {

template <class Archive>
void fields(Archive& archive, Peak& peak) {
  archive(peak.cell, peak.frequency, peak.f1, peak.where, peak.binned_s, peak.s);
}

template <class Archive>
void fields(Archive& archive, Result& result) {
  archive(result.scoring_version, result.search, result.unit_number, result.unit_id, result.peaks,
          result.solutions);
}

std::string format_result(const Result& result) {
  return seal(FileKind::result, kResultFormat, encode(result));
}

Result parse_result(std::string_view file) {
  auto result = decode<Result>(unseal(FileKind::result, kResultFormat, file).contents);
  check_scoring_version(result.scoring_version);
  if (result.unit_number >= result.search.unit_count) {
    throw InputError("it answers unit {} of a search that has {}", result.unit_number,
                     result.search.unit_count);
  }
  if (result.peaks.empty() || result.peaks.size() > kMaxListLength) {
    throw InputError("it lists {} cells, and a result has 1 to {}", result.peaks.size(),
                     kMaxListLength);
  }
  if (!std::is_sorted(result.peaks.begin(), result.peaks.end(),
                      [](const Peak& a, const Peak& b) { return a.s > b.s; })) {
    throw InputError("its cells are out of order");
  }
  if (result.solutions.size() > result.peaks.size() ||
      std::any_of(result.solutions.begin(), result.solutions.end(),
                  [&](const Track& solution) { return solution.peak >= result.peaks.size(); })) {
    throw InputError("it has a solution for a cell that it does not list");
  }
  check_limits(result.search);
  return result;
}

Result read_result(const std::filesystem::path& path) { return parse_file(path, parse_result); }

}  // namespace spinseek
