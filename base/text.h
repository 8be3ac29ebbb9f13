// Text from a user's files and flags: taking it apart, and quoting it back.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spinseek {

inline constexpr std::size_t kMaxLineBytes = 1 << 16;

std::string upper_case(std::string_view text);
std::string_view trim(std::string_view text);
// Returns the runs of characters that are none of `separators`.
std::vector<std::string_view> split_words(std::string_view text,
                                          std::string_view separators = " \t");
// Quotes text for a message, and cuts it short if it is long.
std::string excerpt(std::string_view text);
// Joins names with commas for a message, and cuts the list short if it is long.
std::string listed(const std::vector<std::string>& names);
// Returns, for example, "1 row" or "2 rows".
std::string counted(std::size_t count, std::string_view noun);
// Returns, for example, "45 s", "12 min" or "3.2 h".
std::string format_duration(double seconds);
// The `words` are separated by spaces.
bool is_one_of(std::string_view word, std::string_view words);
// Escapes text for HTML or XML, so that it is safe inside an attribute too.
std::string markup_escaped(std::string_view text);
// Quotes text, if it needs that, so that a POSIX shell takes it as one word.
std::string shell_word(std::string_view text);

// Walks through UTF-8 text with any kind of line end.
class Lines {
 public:
  // Throws InputError if the text is binary or UTF-16.
  explicit Lines(std::string_view text, std::size_t lines_before = 0);

  // Throws InputError if the line is over kMaxLineBytes.
  std::optional<std::string_view> next();
  // The number of the line that was last returned, from 1.
  std::size_t number() const { return number_; }

 private:
  std::string_view rest_;
  std::size_t number_;
};

}  // namespace spinseek
