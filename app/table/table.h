// The one reader of tables: delimited text, FITS or VOTable, gzipped or not. It holds one row at a
// time. docs/reference/photons.md has its rules. An InputError from here does not name the file.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "app/table/fields.h"
#include "app/table/unpack.h"
#include "base/error.h"
#include "base/range.h"

namespace spinseek {

// A kind says what a caller expects. With it, the reader tells a header from a title, and picks one
// of a file's tables.
struct TableKind {
  std::vector<Quantity> needed;
  std::string_view complaint;  // for a file in which no header names all of those
  // If there are names here, text needs no header. Its columns then get these names, in order.
  Fields by_place{};
  // A line with more such headings is more surely the header.
  std::function<bool(const std::string&)> is_usual_heading = [](const auto&) { return false; };
  // The columns of `by_place` are all needed, and all numbers. So a row that is mostly numbers is
  // data, however damaged, and numbers with decimal points may have any separators between them.
  bool is_numeric = false;

  bool is_named_by(const Fields& headings) const;
};

// A line of text, taken apart.
struct TextRow {
  Fields fields;         // unquoted and trimmed; not all empty
  std::string text;      // its first line, less a comment's mark
  std::size_t line = 0;  // from 1
  bool is_comment = false;
  bool follows_gap = false;  // the line before it is blank
};

class TableReader {
 public:
  virtual ~TableReader() = default;

  Fields headings;
  Fields units;                   // as many as the headings; empty where the file gives none
  bool has_header = true;         // or else the headings are the kind's `by_place`
  char separator = 0;             // 0 unless the table is text
  std::vector<TextRow> preamble;  // the last titles, comments and headers before the data
  Fields warnings;

  // Finds the column of a quantity, if there is one. Throws InputError if there are several, or if
  // it has a wrong unit.
  std::optional<std::size_t> find(const Quantity& quantity) const;
  // Finds the columns of the kind's needed quantities, in their order.
  std::vector<std::size_t> find_needed(const TableKind& kind) const;

  // Moves to the next row of data, if there is one. All that follows is about that row.
  virtual bool next() = 0;
  // Names the row for a message, as in "line 7" or "row 3".
  virtual std::string place() const = 0;
  // Says why the row does not fit under the headings, or nothing if it does.
  virtual std::string misfit() const { return {}; }
  // The text is trimmed, and holds until the next call.
  virtual std::string_view cell(std::size_t column) = 0;

  // Returns the cell with a decimal point. Throws InputError if numbers have had both kinds of
  // mark.
  std::string decimal(std::size_t column);
  // Returns nothing if the cell lacks a number. Throws InputError, saying that the cell is not
  // `what`, if it holds other text or a number that is not allowed.
  std::optional<double> number(std::size_t column, Range allowed, std::string_view what);

  // Calls `work` at each row. A row that does not fit is refused, and any complaint gets its place.
  void for_each_row(const std::function<void()>& work);

 private:
  char decimal_mark_ = 0;
};

// The contents decide the format. Throws InputError.
std::unique_ptr<TableReader> open_table(InputBytes bytes, const TableKind& kind);

// open_table chooses among these.
std::unique_ptr<TableReader> open_text_table(InputBytes bytes, const TableKind& kind);
std::unique_ptr<TableReader> open_votable(InputBytes bytes, const TableKind& kind);

}  // namespace spinseek
