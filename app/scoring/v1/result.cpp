#include "app/scoring/v1/result.h"

#include <algorithm>

#include "app/scoring/v1/codec.h"
#include "app/scoring/v1/work_unit.h"
#include "app/screen/container.h"

namespace spinseek::v1 {

std::string format_result(const Result& result) {
  return seal(FileKind::result, kFormat, Codec::encode(result));
}

Result decode_result(std::string_view contents) {
  auto result = Codec::decode<Result>(contents);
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

}  // namespace spinseek::v1
