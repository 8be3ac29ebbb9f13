// Cuts the signal frequencies of a search into bands, and gives each its f1 steps and its bank.
#pragma once

#include <vector>

#include "app/plan/request.h"
#include "app/plan/template_space.h"
#include "app/space/bank.h"
#include "kernels/backend/workload.h"

namespace spinseek {

struct PlannedBand {
  Band band;  // without its templates
  // Its Bank is for this frequency and mismatch.
  double top_hertz = 0;
  double bank_mismatch = 0;
  u64 slots = 0;
  F2Steps f2{};
  double filled = 1;
  double mean_mismatch = 0;  // from all its steps together
  double f2_mismatch = 0;    // at most

  u32 cells() const { return band.end_cell - band.first_cell; }
  double templates() const { return filled * static_cast<double>(slots); }
  double trials() const { return templates() * band.f1_count; }
};

struct BandTotals {
  double templates = 0;
  double trials = 0;
  double cells = 0;
  double bands = 0;
  // Means over the frequencies.
  double mean_mismatch = 0;
  double f2_mismatch = 0;
  double band_fraction = 0;

  // Counts a band that stands for `weight` bands.
  void add(const PlannedBand& band, u32 log2_cells, double weight = 1);

 private:
  double frequencies_ = 0;
};

struct BandLayout {
  Frequency step = 0;
  TaskShape shape;
  std::vector<PlannedBand> bands;
  BandTotals totals;  // of all the eras, each of which has all the bands
};

// A cost that is fair to both GPUs and CPUs, for choices that must not depend on the machine.
double blended_cost(const TaskShape& shape, double templates, double trials);

// The transform is the depth's, or the least above that which holds the comb. If the depth has
// none, it is the cheapest that leaves a trial for each of `units`. Throws InputError.
BandLayout lay_out_bands(const SearchRequest& request, const Depth& depth,
                         const TemplateSpace& space, const Workload& lag_axis, double pairs,
                         u64 units);

// Estimates the totals from a few of the bands. Unless the depth fixes the transform's size, this
// changes the shape's to one that suits the cells.
BandTotals estimate_bands(const SearchRequest& request, const Depth& depth,
                          const TemplateSpace& space, const Workload& lag_axis, TaskShape& shape);

}  // namespace spinseek
