// Numbers as astronomers' text files spell them.
#pragma once

#include <optional>
#include <string_view>

namespace spinseek {

// Reads the whole text as a finite number. Fortran's D exponent and a leading + are allowed.
std::optional<double> parse_number(std::string_view text);

// A number with more digits than one double holds.
struct SplitNumber {
  double whole = 0;
  double fraction = 0;  // of the same sign
};
std::optional<SplitNumber> parse_split_number(std::string_view text);

}  // namespace spinseek
