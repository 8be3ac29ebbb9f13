// Reads a flag's value as a number, for both executables.
#pragma once

#include <charconv>
#include <cmath>
#include <string_view>
#include <type_traits>

#include "base/error.h"

namespace spinseek {

// This is stricter than CLI11's conversion, which takes "nan", reads 010 as octal and wraps -1
// around. It throws InputError, naming the flag.
template <class T>
T flag_number(std::string_view name, std::string_view text) {
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc{} || stop != end || !std::isfinite(static_cast<double>(value))) {
    throw InputError("{}: '{}' is not {}", name, text,
                     std::is_floating_point_v<T> ? "a number"
                     : std::is_signed_v<T>       ? "a whole number"
                                                 : "a whole number from 0 up");
  }
  return value;
}

}  // namespace spinseek
