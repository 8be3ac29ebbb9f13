// Numbers and lines as astronomers' text files spell them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spinseek {

inline constexpr std::size_t kMaxLineBytes = 1 << 16;

// The whole text as a finite number. Fortran's D exponent and a leading + are allowed.
std::optional<double> parse_number(std::string_view text);

// A number with more digits than one double holds.
struct SplitNumber {
  double whole = 0;
  double fraction = 0;  // of the same sign
};
std::optional<SplitNumber> parse_split_number(std::string_view text);

std::string upper_case(std::string_view text);
std::string_view trim(std::string_view text);
// The runs of characters that are none of `separators`.
std::vector<std::string_view> split_words(std::string_view text,
                                          std::string_view separators = " \t");
// In quotes for a message, and cut short if it is long.
std::string excerpt(std::string_view text);

// Walks through UTF-8 text with any kind of line end.
class Lines {
 public:
  // Throws InputError if the text is binary or UTF-16.
  explicit Lines(std::string_view text);

  // Throws InputError if the line is over kMaxLineBytes.
  std::optional<std::string_view> next();
  // Of the line last returned, from 1.
  std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace spinseek
