// Tables in text, as people, R and spreadsheets save them. libcsv takes the fields apart.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/timing/numbers.h"
#include "base/error.h"
#include "base/text.h"

struct csv_parser;

namespace spinseek {

using Fields = std::vector<std::string>;

// As a separator, any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

struct TextRow {
  Fields fields;          // unquoted and trimmed; not all empty
  std::string_view text;  // its first line, less a comment's mark
  std::size_t line = 0;   // from 1
  bool is_comment = false;
  bool follows_gap = false;  // the line before it is blank
};

class TextTable {
 public:
  // The text must outlive this. Throws InputError if it is binary or UTF-16.
  TextTable(std::string_view text, char separator, std::size_t lines_before = 0);

  // Null at the end. The row holds until the next call. Throws InputError.
  const TextRow* next();
  std::size_t lines_read() const { return lines_before_ + lines_.number(); }

 private:
  void feed(std::string_view line);
  void finish_quoted_row();

  Lines lines_;
  char separator_;
  std::size_t lines_before_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::string buffer_;
  TextRow row_;
  bool row_ended_ = false;
};

// Runs `work`, and puts the row's line before any complaint.
template <class Work>
auto at_line(const TextRow& row, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("line {}: {}", row.line, error.what());
  }
}

// The separator of a whole file: the one under which its first rows are most nearly numbers.
char find_separator(std::string_view text);

// Numbers have a decimal point or a decimal comma, but not both in one file.
class DecimalReader {
 public:
  // Throws InputError at a number with a second kind of mark.
  std::string with_point(std::string_view field);

 private:
  char mark_ = 0;
};

bool is_number(std::string_view field);
// Whether it is empty, or one of the ways to write NaN.
bool is_missing(std::string_view field);

// Whether a heading such as "ArrivalTime (MJD)" has one of these upper-case words.
bool mentions(std::string_view heading, std::string_view words);

// The headings that a row before the data gives to the columns of the first row of data, or nothing
// if they do not line up. R's row names get an empty heading.
std::optional<Fields> as_headings(const TextRow& row, const TextRow& data);

}  // namespace spinseek
