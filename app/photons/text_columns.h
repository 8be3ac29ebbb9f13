// What the columns of a text list of photons are, from the lines before its first row.
#pragma once

#include <span>

#include "app/photons/events.h"
#include "app/table/text_table.h"

namespace spinseek {

struct TextColumns {
  Fields headings;  // one for each column; made up if the list has none
  std::size_t time = 0;
  std::vector<std::size_t> weights;    // those that could be
  std::vector<std::size_t> detectors;  // those that tell two photons of one time apart
  std::optional<std::size_t> blank;    // with no header, where the first row has no weight
  std::vector<std::string> warnings;
};

// Whether this row is the first of the data, after these.
bool starts_data(const TextRow& row, std::span<const TextRow> before);

// Throws InputError.
TextColumns find_columns(const TextRow& first, std::span<const TextRow> before,
                         const WeightChoice& choice);

}  // namespace spinseek
