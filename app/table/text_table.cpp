// Tables in text, as people, R, spreadsheets and catalogue servers save them.
#include <algorithm>
#include <array>
#include <deque>
#include <map>

#include "app/table/text_header.h"
#include "app/table/text_rows.h"

namespace spinseek {
namespace {

constexpr std::size_t kHeaderReach = 100;  // rows before the data that may be its header
constexpr std::size_t kSampleRows = 200;   // that decide the separator

class TextTable : public TableReader {
 public:
  TextTable(InputBytes bytes, const TableKind& kind, char between)
      : rows_(std::move(bytes), between), is_numeric_(kind.is_numeric) {
    separator = between;
    const TextRow first = read_preamble(kind);
    const TextHeader header = find_header(first, preamble, kind);
    headings = header.headings;
    units.resize(headings.size());
    has_header = header.row != nullptr;
    if (has_header) repeats_.push_back(header.row->fields);
    const TextRow* title = nullptr;
    for (const TextRow& row : preamble) {
      const bool is_below = has_header && &row > header.row;
      if ((is_below || !has_header) && early_.empty() && are_units(row.fields)) {
        if (const std::optional<Fields> aligned = as_headings(row, first)) units = *aligned;
        repeats_.push_back(row.fields);
      } else if (!row.is_comment && is_below && kind.by_place.empty()) {
        if (!is_rule(row)) early_.push_back(row);
      } else if (!row.is_comment) {
        title = &row;
      }
    }
    if (title != nullptr && title != header.row) warn_if_like_data(*title);
    if (!first.fields.empty()) early_.push_back(first);
  }

  bool next() override {
    do {
      if (early_.empty()) {
        row_ = read_row();
      } else {
        row_ = &(held_ = early_.front());
        early_.pop_front();
      }
    } while (row_ != nullptr && (row_->is_comment || is_rule(*row_) ||
                                 std::ranges::count(repeats_, row_->fields) > 0));
    return row_ != nullptr;
  }

  std::string place() const override { return fmt::format("line {}", row_->line); }

  std::string misfit() const override {
    const Fields& fields = row_->fields;
    const Fields& longer = fields.size() < headings.size() ? headings : fields;
    if (std::any_of(longer.begin() + std::min(std::ssize(fields), std::ssize(headings)),
                    longer.end(), is_filled)) {
      return fmt::format("it has {}, and the table has {}", counted(fields.size(), "field"),
                         counted(headings.size(), "column"));
    }
    for (std::size_t c = 0; !has_header && c < std::min(fields.size(), headings.size()); ++c) {
      if (headings[c].empty() && is_number(fields[c])) {
        return "it has a value where the first row has none; add a header line";
      }
    }
    return {};
  }

  std::string_view cell(std::size_t column) override {
    return column < row_->fields.size() ? std::string_view(row_->fields[column]) : "";
  }

 private:
  const TextRow* read_row() {
    TextRow* row = rows_.next();
    const auto is_plain = [](const std::string& field) {
      return field.empty() || is_number(field);
    };
    if (row != nullptr && is_numeric_ && !std::ranges::all_of(row->fields, is_plain)) {
      const auto words = split_words(row->text, " \t,;");
      if (words.size() == 3 && std::ranges::all_of(words, is_number) &&
          row->text.find('.') != std::string::npos) {
        row->fields.assign(words.begin(), words.end());
      }
    }
    return row;
  }

  // Returns the first row of data, or an empty row if none fits the header.
  TextRow read_preamble(const TableKind& kind) {
    std::deque<TextRow> headers;  // the last rows that could be the header
    for (std::size_t titles = 0; const TextRow* row = read_row();) {
      if (starts_data(*row, headers, kind)) return *row;
      if (could_be_header(*row, kind)) headers.push_back(*row);
      if (headers.size() > kHeaderReach) headers.pop_front();
      preamble.push_back(*row);
      if (kind.by_place.empty() && !row->is_comment && ++titles > kHeaderReach) break;
      if (preamble.size() > 2 * kHeaderReach) preamble.erase(preamble.begin());
    }
    if (kind.by_place.empty()) return {};
    throw InputError("it is not a FITS file, and as text it has no row of numbers{}",
                     preamble.empty() ? "" : "; it ends with " + excerpt(preamble.back().text));
  }

  // A line with digits, in any script, just before the data may be a damaged row.
  void warn_if_like_data(const TextRow& title) {
    const auto is_digit = [](char c) { return (c >= '0' && c <= '9') || (c & 0x80) != 0; };
    if (std::ranges::count_if(title.text, is_digit) > 2) {
      warnings.push_back(fmt::format("the line {} is skipped as a title", excerpt(title.text)));
    }
  }

  TextRows rows_;
  bool is_numeric_;
  std::vector<Fields> repeats_;  // the header and units, which tables that were joined repeat
  std::deque<TextRow> early_;    // rows of data that were read in search of the header
  TextRow held_;
  const TextRow* row_ = nullptr;
};

// How well a separator suits a table. More is better, and the first member counts most.
using Suitability = std::array<std::size_t, 3>;

// Where a header is needed, it counts whether any row fits under one, then how many of its headings
// are usual, and then how many rows fit.
Suitability rows_under_header(std::string_view sample, const TableKind& kind, char separator) {
  Suitability found{};
  try {
    TextTable table(sample, kind, separator);
    found[1] = 1 + std::ranges::count_if(table.headings, kind.is_usual_heading);
    for (std::size_t rows = 0; rows < kSampleRows && table.next(); ++rows) {
      if (table.misfit().empty()) found = {1, found[1], found[2] + 1};
    }
  } catch (const InputError&) {
    return found;  // Quotes look wrong under another file's separator.
  }
  return found;
}

// Elsewhere it counts how many characters are in numbers, in rows of one width, and then the rows.
Suitability numeric_characters(std::string_view sample, char separator) {
  Suitability found{};
  std::map<std::size_t, Suitability> by_width;
  bool one_heading = false;
  try {
    TextRows text(sample, separator);
    const TextRow* row = nullptr;
    for (std::size_t rows = 0; rows < kSampleRows && (row = text.next()) != nullptr;) {
      if (row->is_comment) continue;
      ++rows;
      const bool is_lone = row->fields.size() == 1;
      if (found[0] == 0 && !is_number(row->fields[0])) {
        one_heading = is_lone && row->text.find(',') == std::string::npos;
      }
      Suitability& alike = by_width[row->fields.size()];
      for (const std::string& field : row->fields) {
        // With nothing beside it, 55000,5 is one number only under a lone heading.
        const bool is_doubtful = is_lone && !one_heading && field.find(',') != std::string::npos;
        if (is_number(field) && !is_doubtful) alike[0] += field.size();
      }
      ++alike[1];
      found = std::max(found, alike);
    }
  } catch (const InputError&) {
    ++found[0];  // Reading then meets the fault again, unless another separator does better.
  }
  return found;
}

}  // namespace

std::unique_ptr<TableReader> open_text_table(InputBytes bytes, const TableKind& kind) {
  constexpr std::array kSeparators = {'\t', ';', ',', '|', kBlanks};
  const char separator = std::ranges::max(kSeparators, {}, [&](char some) {
    return kind.by_place.empty() ? rows_under_header(bytes.piece(), kind, some)
                                 : numeric_characters(bytes.piece(), some);
  });
  return std::make_unique<TextTable>(std::move(bytes), kind, separator);
}

}  // namespace spinseek
