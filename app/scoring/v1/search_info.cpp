#include "app/scoring/v1/search_info.h"

#include <algorithm>

#include "base/error.h"

namespace spinseek::v1 {

void check_limits(const SearchInfo& info) {
  constexpr double kLargestValue = 1e12;
  for (const Range& range : info.box) {
    if (range.low > range.high || range.low < -kLargestValue || range.high > kLargestValue) {
      throw InputError("a searched range is empty or out of bounds");
    }
  }
  if (info.harmonics.size() > SS_MAX_HARMONICS ||
      std::any_of(info.harmonics.begin(), info.harmonics.end(),
                  [](u32 harmonic) { return harmonic == 0 || harmonic > SS_MAX_HARMONICS; })) {
    throw InputError("its harmonics are not from 1 to {}", SS_MAX_HARMONICS);
  }
}

}  // namespace spinseek::v1
