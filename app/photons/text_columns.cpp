#include "app/photons/text_columns.h"

#include <algorithm>

#include "base/error.h"

namespace spinseek {
namespace {

bool names_times(std::string_view heading) {
  return mentions(
             heading,
             "TIME TIMES T TOA TOAS MJD MJDS BMJD TDB TCB TT TAI UTC MET SEC SECONDS BARYTIME") &&
         !mentions(heading, "ERR ERROR SIGMA");
}

bool names_weights(std::string_view heading) {
  return mentions(heading, "WEIGHT WEIGHTS W WT WGT PROB PROBABILITY") &&
         !mentions(heading, "ERR ERROR SIGMA");
}

bool names_detectors(std::string_view heading) {
  return mentions(heading, "DET DETECTOR DETID CCD PIXEL CHANNEL PI PHA ENERGY");
}

bool names_others(std::string_view heading) {
  return names_detectors(heading) ||
         mentions(heading,
                  "PHASE PHASES ERR ERROR SIGMA RA DEC INDEX ROW ID QUALITY SCORE FLUX RATE");
}

// What R and spreadsheets put over a column that nobody named.
bool is_placeholder(std::string_view heading) {
  const std::string upper = upper_case(heading);
  const std::size_t digits = upper.find_last_not_of("0123456789 _.") + 1;
  return upper == "X" ||
         (digits < upper.size() && is_one_of(upper.substr(0, digits), "V X COL COLUMN VAR"));
}

bool is_filled(const std::string& field) { return !field.empty(); }

// How surely these headings are a header, from 0 for not at all.
std::size_t certainty(const Fields& headings, const TextRow& row, const WeightChoice& choice) {
  if (std::ranges::any_of(headings, is_number)) return 0;
  const auto times = std::ranges::count_if(headings, names_times);
  const auto others = std::ranges::count_if(headings, [&](const std::string& heading) {
    return !names_times(heading) &&
           (names_weights(heading) || names_others(heading) ||
            (is_filled(heading) && upper_case(heading) == upper_case(choice.column)));
  });
  if (times == 0) return 0;
  // A comment is prose, such as "photon times", unless it reads as a list of columns.
  if (row.is_comment) {
    const bool starts_with_time = names_times(headings[0]) && split_words(headings[0]).size() <= 2;
    return times == 1 && (others > 0 || starts_with_time) ? 1 + others : 0;
  }
  return headings.size() + 1 + others;
}

// Whether every column with data has a heading, but for row names.
bool covers(const Fields& headings, const TextRow& first) {
  for (std::size_t c = 1; c < headings.size(); ++c) {
    if (headings[c].empty() && is_filled(first.fields[c])) return false;
  }
  return true;
}

std::optional<Fields> known_header(const TextRow& first, std::span<const TextRow> before,
                                   const WeightChoice& choice) {
  std::optional<Fields> best;
  std::size_t most = 1;
  for (const TextRow& row : before) {
    std::optional<Fields> headings = as_headings(row, first);
    // Spreadsheets pad a title with empty cells.
    const bool is_title = headings && !covers(*headings, first) &&
                          std::ranges::count_if(*headings, is_filled) == 1 &&
                          (first.follows_gap || &row != &before.back());
    if (!headings || is_title) continue;
    if (const std::size_t sure = certainty(*headings, row, choice); sure >= most) {
      most = sure;
      best = std::move(headings);
    }
  }
  return best;
}

// A header in words that we do not know: a line of the right shape, just over the data.
std::optional<Fields> unknown_header(const TextRow& first, std::span<const TextRow> before) {
  if (before.empty() || before.back().is_comment || first.follows_gap) return std::nullopt;
  std::optional<Fields> headings = as_headings(before.back(), first);
  const auto is_word = [](const std::string& heading) {
    return heading.empty() || (!is_number(heading) && !is_number(heading.substr(0, 1)) &&
                               std::ranges::none_of(split_words(heading), [](auto word) {
                                 return word.size() > 4 && is_number(word);
                               }));
  };
  return headings && covers(*headings, first) && std::ranges::all_of(*headings, is_word)
             ? headings
             : std::nullopt;
}

template <class Wanted>
std::vector<std::size_t> columns_that(const Fields& fields, Wanted wanted) {
  std::vector<std::size_t> found;
  for (std::size_t c = 0; c < fields.size(); ++c) {
    if (wanted(fields[c])) found.push_back(c);
  }
  return found;
}

// With no names, there is a time and perhaps a weight. `used` are the columns that hold anything.
void name_by_place(std::vector<std::size_t> used, std::span<const TextRow> before,
                   TextColumns& columns) {
  if (used.size() > 2) {
    throw InputError(
        "{} columns need a header line, with 'time' and 'weight'; or are these decimal commas?",
        used.size());
  }
  columns.headings[used.at(0)] = "time";
  if (used.size() == 1) return;
  columns.headings[used[1]] = "weight";
  if (before.empty() || names_weights(before.back().text)) return;
  const TextRow& above = before.back();
  if (above.is_comment ? mentions(above.text, "PHASE PHASES") : names_others(above.text)) {
    columns.headings[used[1]] = "second";
  }
}

void find_headings(const TextRow& first, std::span<const TextRow> before,
                   const WeightChoice& choice, TextColumns& columns) {
  if (std::optional<Fields> known = known_header(first, before, choice)) {
    columns.headings = std::move(*known);
  } else if (std::optional<Fields> unknown = unknown_header(first, before)) {
    columns.headings = std::move(*unknown);
    const auto named = columns_that(columns.headings, is_filled);
    if (columns_that(columns.headings, is_placeholder) == named) name_by_place(named, {}, columns);
  } else {
    columns.headings.assign(first.fields.size(), "");
    std::vector<std::size_t> used = columns_that(first.fields, is_filled);
    if (used.size() == 1 && used[0] == 1) used = {0, 1};  // the first time is missing
    name_by_place(used, before, columns);
    if (used.size() == 1 && used[0] + 1 < first.fields.size()) columns.blank = used[0] + 1;
  }
}

// A line with digits just before the data may be a damaged row.
void warn_of_last_title(std::span<const TextRow> before, TextColumns& columns) {
  const auto last = std::find_if(before.rbegin(), before.rend(),
                                 [](const TextRow& row) { return !row.is_comment; });
  if (last == before.rend()) return;
  const bool is_header = std::ranges::any_of(last->fields, [&](const std::string& field) {
    return is_filled(field) &&
           std::ranges::any_of(columns.headings, [&](const std::string& heading) {
             return heading.starts_with(field);
           });
  });
  const auto is_digit = [](char c) {
    return (c >= '0' && c <= '9') || (c & 0x80) != 0;
  };  // in any script
  if (!is_header && std::ranges::count_if(last->text, is_digit) > 2) {
    columns.warnings.push_back(
        fmt::format("the line {} is skipped as a title", excerpt(last->text)));
  }
}

void find_time(TextColumns& columns) {
  const std::vector<std::size_t> times = columns_that(columns.headings, names_times);
  if (times.size() > 1) {
    throw InputError("several of its columns could be the time: {}; keep one",
                     listed(columns.headings));
  }
  if (times.size() == 1) {
    columns.time = times[0];
    return;
  }
  const auto unknown = columns_that(columns.headings, [](const std::string& heading) {
    return is_filled(heading) && !names_weights(heading) && !names_others(heading);
  });
  if (unknown.empty()) {
    throw InputError("none of its columns, {}, is the time; name one 'time'",
                     listed(columns.headings));
  }
  columns.time = unknown[0];
  if (unknown.size() > 1) {
    columns.warnings.push_back(fmt::format("none of its columns is named 'time', so {} is taken",
                                           excerpt(columns.headings[columns.time])));
  }
}

void find_weights(const TextRow& first, const WeightChoice& choice, TextColumns& columns) {
  const Fields& headings = columns.headings;
  if (choice.kind == WeightChoice::Kind::column) {
    columns.weights = columns_that(headings, [&](const std::string& heading) {
      return upper_case(heading) == upper_case(choice.column);
    });
    if (columns.weights.empty()) {
      throw InputError("it has no column named {}; it has {}", excerpt(choice.column),
                       listed(headings));
    }
  } else if (choice.kind == WeightChoice::Kind::automatic) {
    columns.weights = columns_that(headings, names_weights);
    std::erase(columns.weights, columns.time);
    if (columns.weights.empty() &&
        (std::ranges::count_if(headings, is_filled) > 1 || !covers(headings, first))) {
      columns.warnings.push_back(
          "none of its columns is named as weights; choose with `weights` from " +
          listed(headings));
    }
  }
}

}  // namespace

bool starts_data(const TextRow& row, std::span<const TextRow> before) {
  if (row.is_comment) return false;
  const auto is_value = [](const std::string& field) {
    return is_number(field) || (is_missing(field) && !field.starts_with('-'));
  };
  return std::ranges::all_of(row.fields, is_value) ||
         (std::ranges::any_of(row.fields, is_number) &&
          std::ranges::any_of(before, [&](const TextRow& above) {
            const std::optional<Fields> headings = as_headings(above, row);
            return headings && covers(*headings, row) && certainty(*headings, above, {}) > 0;
          }));
}

TextColumns find_columns(const TextRow& first, std::span<const TextRow> before,
                         const WeightChoice& choice) {
  TextColumns columns;
  find_headings(first, before, choice, columns);
  warn_of_last_title(before, columns);
  find_time(columns);
  find_weights(first, choice, columns);
  columns.detectors = columns_that(columns.headings, names_detectors);
  return columns;
}

}  // namespace spinseek
