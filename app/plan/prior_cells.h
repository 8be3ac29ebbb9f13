// A box's signals, cut into cells of frequency and spin-down, with the chance of a pulsar in each.
#pragma once

#include <vector>

#include "app/plan/population.h"
#include "app/plan/request.h"

namespace spinseek {

struct PriorCells {
  // Of signals, which may be any harmonic of a spin.
  struct Column {
    Range hertz;
    u32 harmonic = 1;            // the lowest that is searched there
    double steepest_f1 = 0;      // that the box has there
    std::vector<double> priors;  // by row
  };

  std::vector<Column> columns;  // by frequency
  std::vector<Range> rows;      // of f1, from the highest down
};

// With `any_spin_down`, the box's f1 is only a bound, within which each frequency has what pulsars
// can have. An orbit counts whether it is searched or known. The priors add up to 1, and no cell of
// the box has none.
PriorCells prior_cells(const SearchRequest& request, const Population& population,
                       bool any_spin_down, bool has_orbit);

// The lowest f1 that pulsars have at these frequencies.
double steepest_of_pulsars(Range hertz);

}  // namespace spinseek
