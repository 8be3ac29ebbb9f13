// Numbers and lines as astronomers' text files spell them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/runtime/error.h"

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
// With commas for a message, and cut short if there are many.
std::string listed(const std::vector<std::string>& names);
// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);
// `words` has spaces between them.
bool is_one_of(std::string_view word, std::string_view words);

// Runs `work`, and puts the file's name before any complaint about it.
template <class Work>
auto naming(const std::string& file, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", file, error.what());
  }
}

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
