// The library names the fields of a request, and a program's user knows them as flags.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace spinseek {

// Turns `max_pairs` into --max-pairs, and `sleep_time_fft` into --sleepTimeFFT, if those are among
// the flags. Any other text in backticks, such as part of a file's name, stays as it is.
std::string fields_as_flags(std::string_view text, std::span<const std::string> flags);

}  // namespace spinseek
