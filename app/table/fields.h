// What the cells and headings of a table say, in any format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spinseek {

using Fields = std::vector<std::string>;

inline bool is_filled(const std::string& field) { return !field.empty(); }
std::string with_decimal_point(std::string_view field);
// The decimal mark may be a point or a comma.
bool is_number(std::string_view field);
// Whether the cell is empty, or holds a mark for "no value" such as NA.
bool is_missing(std::string_view field);
// Whether the text starts with what a spreadsheet leaves in a cell that it could not compute.
bool starts_with_error(std::string_view text);
// Whether the cell is missing, or holds what a failed computation leaves in place of a number.
bool lacks_number(std::string_view field);

// Whether a heading such as "ArrivalTime (MJD)" has one of these upper-case words.
bool mentions(std::string_view heading, std::string_view words);
// Whether most of the cells that have a value are units, such as "Hz/s" or "(anything)", and the
// rest are words.
bool are_units(const Fields& fields);

// A column that a reader looks for. The lists are in upper case, with spaces between the words.
struct Quantity {
  std::string_view name;           // for messages
  std::string_view headings;       // exact but for case and a unit in brackets; the first wins
  std::string_view words{};        // a heading that mentions one serves if none is exact
  std::string_view wrong_units{};  // a column in one of these is refused

  // Neither holds for the heading of an uncertainty, such as e_F0 or F0_err.
  bool is_exactly(std::string_view heading) const;
  bool is_named_by(std::string_view heading) const;
  // The columns whose headings name it best.
  std::vector<std::size_t> columns_in(const Fields& fields) const;
};

template <class Wanted>
std::vector<std::size_t> columns_that(const Fields& fields, Wanted wanted) {
  std::vector<std::size_t> found;
  for (std::size_t c = 0; c < fields.size(); ++c) {
    if (wanted(fields[c])) found.push_back(c);
  }
  return found;
}

}  // namespace spinseek
