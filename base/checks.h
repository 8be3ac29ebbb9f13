// What a request checks its fields with. Each throws InputError, naming the field.
#pragma once

#include <string_view>
#include <type_traits>

#include "base/error.h"
#include "base/range.h"

namespace spinseek {

template <class T>
void check_between(const char* field, T value, std::type_identity_t<T> least,
                   std::type_identity_t<T> most) {
  if (!(value >= least && value <= most)) {
    throw InputError("`{}`: {} is not between {} and {}", field, value, least, most);
  }
}

// Finite, too.
void check_positive(const char* field, double value);

void check_range(const char* field, Range range, Range allowed);

// `allowed` is like "a|b".
void check_choice(const char* field, std::string_view value, std::string_view allowed);

}  // namespace spinseek
