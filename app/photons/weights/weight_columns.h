// Finds the columns of an event table that could be weights.
#pragma once

#include "app/photons/events.h"

namespace spinseek {

// Fills `file.weight_columns`, given its `columns` and `is_lat`. Throws InputError if the column
// that was asked for is absent.
void find_weight_columns(FitsFile& fits, const WeightChoice& choice, EventFile& file);

}  // namespace spinseek
