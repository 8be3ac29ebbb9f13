#include "base/checks.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace spinseek {

void check_positive(const char* field, double value) {
  if (!std::isfinite(value) || value <= 0) throw InputError("`{}`: it must be above 0", field);
}

void check_range(const char* field, Range range, Range allowed) {
  for (const double end : {range.low, range.high}) {
    if (!allowed.holds(end)) {
      throw InputError("`{}`: {} is not within {:g} to {:g}", field, end, allowed.low,
                       allowed.high);
    }
  }
  if (range.low > range.high) {
    throw InputError("`{}`: the range {}:{} is empty; the lower end comes first", field, range.low,
                     range.high);
  }
}

void check_choice(const char* field, std::string_view value, std::string_view allowed) {
  if (std::ranges::count(split_words(allowed, "|"), value) == 0) {
    throw InputError("`{}`: {} is not one of {}", field, excerpt(value), allowed);
  }
}

}  // namespace spinseek
