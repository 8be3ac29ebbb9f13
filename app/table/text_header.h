// Tells the header of a text table from its titles, comments, units and data.
#pragma once

#include <deque>
#include <span>

#include "app/table/table.h"

namespace spinseek {

// Whether the row is a line of dashes, such as VizieR puts under its header.
bool is_rule(const TextRow& row);

bool could_be_header(const TextRow& row, const TableKind& kind);

// Whether this row is data, given those before it that could be the header.
bool starts_data(const TextRow& row, const std::deque<TextRow>& before, const TableKind& kind);

// The headings that a row gives to the columns of a row of data, or nothing if the two do not line
// up. R's row names get an empty heading.
std::optional<Fields> as_headings(const TextRow& row, const TextRow& data);

struct TextHeader {
  Fields headings;
  const TextRow* row = nullptr;  // null if the columns were named by their places
};

// `first` is the row that started the data, or an empty one if none did. Throws InputError.
TextHeader find_header(const TextRow& first, std::span<const TextRow> before,
                       const TableKind& kind);

}  // namespace spinseek
