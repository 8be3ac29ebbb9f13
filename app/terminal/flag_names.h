// The names and numbers of flags, for both executables. The library names the fields of a request,
// and a program's user knows them as flags.
#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include "base/error.h"

namespace spinseek {

// Turns `max_pairs` into --max-pairs, and `sleep_time_fft` into --sleepTimeFFT, if those are among
// the flags. Any other text in backticks, such as part of a file's name, stays as it is.
std::string fields_as_flags(std::string_view text, std::span<const std::string> flags);

// Reads a finite number, such as -1.5e3. Apple's library has no from_chars for one.
std::optional<double> decimal_number(std::string_view text);

// This is stricter than CLI11's conversion, which takes "nan", reads 010 as octal and wraps -1
// around. It throws InputError, naming the flag.
template <class T>
T flag_number(std::string_view name, std::string_view text) {
  std::optional<T> value;
  if constexpr (std::is_floating_point_v<T>) {
    value = decimal_number(text);
  } else {
    const char* end = text.data() + text.size();
    const auto [stop, error] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value.emplace());
    if (error != std::errc{} || stop != end) value.reset();
  }
  if (!value) {
    throw InputError("{}: '{}' is not {}", name, text,
                     std::is_floating_point_v<T> ? "a number"
                     : std::is_signed_v<T>       ? "a whole number"
                                                 : "a whole number from 0 up");
  }
  return *value;
}

}  // namespace spinseek
