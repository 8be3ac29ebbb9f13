#include "app/table/text_header.h"

#include <algorithm>

#include "base/text.h"

namespace spinseek {
namespace {

// Between blanks, "time (s)" is one heading.
Fields with_units_joined(const Fields& words) {
  Fields headings;
  for (const std::string& word : words) {
    if (!headings.empty() && (word.starts_with('(') || word.starts_with('['))) {
      headings.back() += " " + word;
    } else {
      headings.push_back(word);
    }
  }
  return headings;
}

std::size_t filled_width(const Fields& fields) {
  return fields.rend() - std::find_if(fields.rbegin(), fields.rend(), is_filled);
}

// R and spreadsheets put such a heading over a column that nobody named.
bool is_placeholder(std::string_view heading) {
  const std::string upper = upper_case(heading);
  const std::size_t digits = upper.find_last_not_of("0123456789 _.") + 1;
  return upper == "X" ||
         (digits < upper.size() && is_one_of(upper.substr(0, digits), "V X COL COLUMN VAR"));
}

// Whether every column with data has a heading, but for row names.
bool covers(const Fields& headings, const TextRow& first) {
  for (std::size_t c = 1; c < headings.size(); ++c) {
    if (headings[c].empty() && is_filled(first.fields[c])) return false;
  }
  return true;
}

// How surely these headings are a header, from 0 for not at all.
std::size_t certainty(const Fields& headings, const TextRow& row, const TableKind& kind) {
  if (std::ranges::any_of(headings, is_number) || !kind.is_named_by(headings)) return 0;
  const auto names_needed = [&](const std::string& heading) {
    return std::ranges::any_of(kind.needed, [&](auto& some) { return some.is_named_by(heading); });
  };
  const std::size_t others = std::ranges::count_if(headings, [&](const std::string& heading) {
    return !names_needed(heading) && kind.is_usual_heading(heading);
  });
  if (!row.is_comment) return headings.size() + 1 + others;
  if (kind.by_place.empty() || kind.needed.size() > 1) return 1 + others;
  // Where one word could make a header that is not even needed, a comment is prose, such as "photon
  // times", unless it reads as a list of columns.
  const bool starts_with_it = names_needed(headings[0]) && split_words(headings[0]).size() <= 2;
  const bool is_list =
      std::ranges::count_if(headings, names_needed) == 1 && (others > 0 || starts_with_it);
  return is_list ? 1 + others : 0;
}

std::optional<TextHeader> known_header(const TextRow& first, std::span<const TextRow> before,
                                       const TableKind& kind) {
  std::optional<TextHeader> best;
  std::size_t most = 0;
  for (const TextRow& row : before) {
    const std::optional<Fields> headings = as_headings(row, first);
    // Spreadsheets pad a title with empty cells.
    const bool is_title = headings && !covers(*headings, first) &&
                          std::ranges::count_if(*headings, is_filled) == 1 &&
                          (first.follows_gap || &row != &before.back());
    const std::size_t sure = headings && !is_title ? certainty(*headings, row, kind) : 0;
    if (sure > 0 && sure >= most) {
      most = sure;
      best = {headings.value_or(Fields{}), &row};
    }
    // If no row fits the header, it is the rows that are at fault.
    if (first.fields.empty() && (!best || best->row->is_comment) &&
        certainty(row.fields, row, kind) > 0) {
      best = {row.fields, &row};
    }
  }
  return best;
}

// A header in words that we do not know is a line of the right shape, just over the data or over
// their units.
std::optional<TextHeader> unknown_header(const TextRow& first, std::span<const TextRow> before,
                                         const TableKind& kind) {
  while (before.size() > 1 && (are_units(before.back().fields) || is_rule(before.back())) &&
         as_headings(before.back(), first) && as_headings(before[before.size() - 2], first)) {
    before = before.first(before.size() - 1);
  }
  if (before.empty()) return std::nullopt;
  const TextRow& row = before.back();
  // With two of the needed names, even a comment is a header, and one that lacks a column.
  const auto mentioned = std::ranges::count_if(
      kind.needed, [&](const Quantity& some) { return mentions(row.text, some.words); });
  const bool could_be = mentioned > 1 || (!row.is_comment && !first.follows_gap &&
                                          (mentioned > 0 || !kind.is_numeric));
  const auto is_word = [](const std::string& heading) {
    return !is_number(heading) && !is_number(heading.substr(0, 1)) &&
           std::ranges::none_of(split_words(heading),
                                [](auto word) { return word.size() > 4 && is_number(word); });
  };
  const std::optional<Fields> headings = as_headings(row, first);
  if (!could_be || !headings || !covers(*headings, first) ||
      !std::ranges::all_of(*headings, is_word)) {
    return std::nullopt;
  }
  return TextHeader{*headings, &row};
}

}  // namespace

bool is_rule(const TextRow& row) {
  return row.text.find_first_not_of("-=+:;,| \t") == std::string::npos &&
         (row.text.find("---") != std::string::npos || row.text.find("===") != std::string::npos);
}

std::optional<Fields> as_headings(const TextRow& row, const TextRow& data) {
  std::vector<Fields> readings = {row.fields, with_units_joined(row.fields)};
  if (row.is_comment) {  // numpy puts its header there as it was typed, whatever the separator
    const auto words = split_words(row.text, " \t,;");
    readings.push_back(with_units_joined({words.begin(), words.end()}));
  }
  if (row.fields.size() != data.fields.size() || row.text.find_first_of(",;|\t") == row.text.npos) {
    std::swap(readings[0], readings[1]);
  }
  for (Fields& headings : readings) {
    // The ATNF catalogue's header starts with a '#', which stands over the rows' numbers.
    const bool has_row_names =
        (!row.is_comment || headings.size() > 1) && headings.size() + 1 == data.fields.size() &&
        (data.text.starts_with('"')
             ? !row.is_comment && data.fields[0].find_first_of(".,") == std::string::npos
             : data.fields[0] == "1");
    if (has_row_names) headings.insert(headings.begin(), "");
    if (filled_width(headings) <= data.fields.size() &&
        filled_width(data.fields) <= headings.size()) {
      headings.resize(data.fields.size());
      return headings;
    }
  }
  return std::nullopt;
}

bool could_be_header(const TextRow& row, const TableKind& kind) {
  const auto words = split_words(row.text, " \t,;");
  return kind.is_named_by(row.fields) || kind.is_named_by(with_units_joined(row.fields)) ||
         (row.is_comment && kind.is_named_by(with_units_joined({words.begin(), words.end()})));
}

bool starts_data(const TextRow& row, const std::deque<TextRow>& before, const TableKind& kind) {
  if (row.is_comment || is_rule(row)) return false;
  const auto numbers = std::ranges::count_if(row.fields, is_number);
  if (!kind.by_place.empty()) {
    const auto is_value = [](const std::string& field) {
      return is_number(field) || (lacks_number(field) && field.find_first_of("-*") != 0);
    };
    if (std::ranges::all_of(row.fields, is_value)) return true;
    if (kind.is_numeric && 2 * numbers > std::ranges::count_if(row.fields, is_filled)) return true;
    if (numbers == 0) return false;
  } else if (are_units(row.fields) || certainty(row.fields, row, kind) > 0) {
    return false;
  }
  return std::ranges::any_of(before, [&](const TextRow& above) {
    const std::optional<Fields> headings = as_headings(above, row);
    return headings && covers(*headings, row) && certainty(*headings, above, kind) > 0;
  });
}

TextHeader find_header(const TextRow& first, std::span<const TextRow> before,
                       const TableKind& kind) {
  if (std::optional<TextHeader> known = known_header(first, before, kind)) return *known;
  if (kind.by_place.empty()) throw InputError("{}", kind.complaint);
  std::vector<std::size_t> used = columns_that(first.fields, is_filled);
  TextHeader header{Fields(first.fields.size())};
  if (std::optional<TextHeader> unknown = unknown_header(first, before, kind)) {
    used = columns_that(unknown->headings, is_filled);
    if (columns_that(unknown->headings, is_placeholder) != used) return *unknown;
    header.row = unknown->row;
  } else if (used.size() < kind.by_place.size() && used.at(0) == 1) {
    used.insert(used.begin(), 0);  // The first row lacks its first value.
  }
  if (used.size() > kind.by_place.size()) {
    throw InputError(
        "line {}: {} columns need a header line, with {}; or are these decimal commas?", first.line,
        used.size(), listed(kind.by_place));
  }
  for (std::size_t n = 0; n < used.size(); ++n) header.headings[used[n]] = kind.by_place[n];
  return header;
}

}  // namespace spinseek
