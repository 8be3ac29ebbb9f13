#include "app/plan/bands.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <tuple>
#include <utility>

#include "app/plan/unsteadiness.h"
#include "base/error.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr u64 kMaxBands = u64{1} << 18;
constexpr u64 kBandsSampled = 6;
constexpr double kMostF1Slices = 6;
constexpr double kMaxF2Steps = 1 << 20;

// Cells at origin, origin + step and so on.
struct Run {
  Frequency origin = 0;
  u64 cells = 0;
};

// A comb's cell that is nearest a signal may lie so many cells from its frequency.
u32 comb_overlap(const Workload& lag_axis) {
  const Comb& comb = lag_axis.comb;
  if (comb.spacing == 0 || comb.gap == 0) return 0;
  const double sidebands_per_cell =
      static_cast<double>(lag_axis.frequency_step) / static_cast<double>(comb.spacing);
  const double turns_per_cell = to_turns(sidebands_per_cell - comb.gap * 0x1p-32) * 0x1p-32;
  return static_cast<u32>(std::min(0.5 / turns_per_cell + 1, 0x1p24));
}

class BandCutter {
 public:
  BandCutter(const SearchRequest& request, const Depth& depth, const TemplateSpace& space,
             const Workload& lag_axis)
      : request_(request),
        depth_(depth),
        space_(space),
        step_(lag_axis.frequency_step),
        overlap_(comb_overlap(lag_axis)) {
    for (const u32 harmonic : request.harmonics) {
      const Range signal = request.box[kF0].times(harmonic);
      const Range f2 = f2_of(request, request.box[kF0], request.box[kF1], space.span_seconds());
      const double f2_error =
          std::min(harmonic * f2.width() / 2, std::sqrt(depth.mismatch / space.f2().metric));
      const double f1_width =
          request.box[kF1].width() * harmonic + 2 * space.f2().f1_shift * f2_error;
      const double shift = space.frequency_shift(signal.high, f1_width, depth.mismatch) +
                           space.f2().f0_shift * f2_error;
      reaches_.push_back({signal.low - shift, signal.high + shift});
    }
    join_runs();
  }

  // Of a band, without what it shares with its neighbours.
  u64 usable_cells(u32 log2_cells) const {
    const auto all =
        static_cast<u64>(std::ldexp(depth_.band_fraction, static_cast<int>(log2_cells)));
    return all - std::min<u64>(2 * overlap_, all - 1);
  }
  bool fits(u32 log2_cells) const {
    return 4.0 * overlap_ <= std::ldexp(depth_.band_fraction, static_cast<int>(log2_cells));
  }

  // In a transform this large, the copies of the peak at zero frequency lie beyond all the bands,
  // or cover only a hundredth of them.
  u32 least_log2_cells() const {
    const double hertz = std::min(100 * request_.zero_peak_hertz,
                                  reaches_.back().high + request_.zero_peak_hertz * 2);
    const double cells = std::clamp(hertz / to_hertz(step_), 1.0, 1.0 * (1 << kLog2CellsOnAnyGpu));
    return std::max<u32>(std::bit_width(static_cast<u64>(cells) - 1), kMinLog2Cells);
  }

  u64 cells() const {
    u64 sum = 0;
    for (const Run& run : runs_) sum += run.cells;
    return sum;
  }

  // Calls visit(band, weight) for each band, or for at most `sampled` of each run, weighted to
  // stand for all in all the eras.
  template <class Visit>
  void cut(const TaskShape& shape, u64 band_cells, u64 sampled, Visit visit) const {
    for (const Run& run : runs_) {
      const u64 bands = (run.cells + band_cells - 1) / band_cells;
      const u64 visits = std::min(bands, sampled);
      const auto start = [&](u64 i) {
        return i * (run.cells / bands) + std::min(i, run.cells % bands);
      };
      for (u64 visit_number = 0; visit_number < visits; ++visit_number) {
        const u64 i = (2 * visit_number + 1) * bands / (2 * visits);
        const Run own{run.origin + static_cast<i64>(start(i)) * step_, start(i + 1) - start(i)};
        for (const PlannedBand& band : bands_over(own, shape))
          visit(band, depth_.eras * static_cast<double>(bands) / static_cast<double>(visits));
      }
    }
  }

 private:
  // Where harmonics' ranges overlap, the frequencies are searched once.
  void join_runs() {
    std::vector<Range> ranges = reaches_;
    std::sort(ranges.begin(), ranges.end(), [](Range a, Range b) { return a.low < b.low; });
    for (Range range : ranges) {
      range = {std::max(range.low, request_.lowest_hertz),
               std::min(range.high, request_.highest_hertz)};
      if (range.high < range.low) continue;
      const Frequency low = to_frequency(range.low);
      if (runs_.empty() ||
          low > runs_.back().origin + static_cast<i64>(runs_.back().cells) * step_) {
        runs_.push_back({low, 0});
      }
      Run& run = runs_.back();
      const auto needed = (to_frequency(range.high) - run.origin + step_ / 2) / step_ + 1;
      run.cells = std::max(run.cells, static_cast<u64>(needed));
    }
    if (runs_.empty()) {
      throw InputError("`f0`: all of it is below `veto_below`, which is {} Hz",
                       request_.lowest_hertz);
    }
  }

  Range f1_range(Range hertz) const {
    const double slack = to_hertz(step_);
    std::optional<Range> all;
    for (std::size_t i = 0; i < reaches_.size(); ++i) {
      if (reaches_[i].low > hertz.high + slack || reaches_[i].high < hertz.low - slack) continue;
      Range own = request_.box[kF1].times(request_.harmonics[i]);
      // A peak in this band may be that of a signal a little above it.
      const double shift = reaches_[i].high - request_.box[kF0].high * request_.harmonics[i];
      own.low =
          std::clamp(request_.priors.steepest_f1(hertz.high + slack + shift), own.low, own.high);
      all = hull(all.value_or(own), own);
    }
    return all.value_or(request_.box[kF1]);
  }

  // Of the harmonics that may have these signal frequencies and spin-downs.
  Range f2_range(Range hertz, Range f1) const {
    const double slack = to_hertz(step_);
    const auto within = [](Range range, Range box) {
      return Range{std::clamp(range.low, box.low, box.high),
                   std::clamp(range.high, box.low, box.high)};
    };
    std::optional<Range> all;
    for (std::size_t i = 0; i < reaches_.size(); ++i) {
      if (reaches_[i].low > hertz.high + slack || reaches_[i].high < hertz.low - slack) continue;
      const double harmonic = request_.harmonics[i];
      const Range own =
          f2_of(request_, within(hertz.times(1 / harmonic), request_.box[kF0]),
                within(f1.times(1 / harmonic), request_.box[kF1]), space_.span_seconds())
              .times(harmonic);
      all = hull(all.value_or(own), own);
    }
    return all.value_or(Range{});
  }

  // F2 goes as the square of f1. So where it needs steps, the frequencies get a band for each of
  // several slices of f1.
  std::vector<PlannedBand> bands_over(const Run& run, const TaskShape& shape) const {
    PlannedBand planned;
    Band& band = planned.band;
    const auto cells = static_cast<u32>(run.cells);
    band.centre = run.origin + cells / 2 * step_;
    band.first_cell = (1U << (shape.log2_cells - 1)) - cells / 2 - overlap_;
    band.end_cell = band.first_cell + cells + 2 * overlap_;
    planned.top_hertz = to_hertz(run.origin + (cells - 1) * step_);
    const Range hertz{to_hertz(run.origin), planned.top_hertz};
    const Range f1 = f1_range(hertz);
    const double spared = f2_range(hertz, f1).width() - f2_range(hertz, {f1.high, f1.high}).width();
    const double f2_steps = std::sqrt(space_.f2().metric / depth_.mismatch) * spared;
    const double f1_steps = std::sqrt(space_.f1_metric() / depth_.mismatch) * f1.width();
    const double slices =
        std::clamp(std::min(std::ceil(f2_steps), std::floor(f1_steps / 64)), 1.0, kMostF1Slices);
    std::vector<PlannedBand> bands(static_cast<std::size_t>(slices), planned);
    for (double slice = 0; PlannedBand & own : bands) {
      const Range own_f1{std::lerp(f1.low, f1.high, slice / slices),
                         std::lerp(f1.low, f1.high, (slice + 1) / slices)};
      share_mismatch(own, own_f1, f2_range(hertz, own_f1), shape);
      ++slice;
    }
    return bands;
  }

  // Finer steps in F2 and f1 leave more of the mismatch for the templates. This takes the cheapest
  // split.
  void share_mismatch(PlannedBand& planned, Range f1, Range f2, const TaskShape& shape) const {
    const double half_length = std::sqrt(space_.f2().metric) * f2.width() / 2;
    const PlannedBand blank = planned;
    double least_cost = std::numeric_limits<double>::infinity();
    double last_steps = 0;
    for (const double share : {0.5, 0.3, 0.15}) {
      const double steps =
          std::max(std::ceil(half_length / std::sqrt(share * depth_.mismatch)), 1.0);
      if (steps > kMaxF2Steps && last_steps == 0) {
        throw PastLimit("`f2`: it needs {:.1e} steps at this window, and the limit is {}", steps,
                        kMaxF2Steps);
      }
      if (std::exchange(last_steps, steps) == steps || steps > kMaxF2Steps) continue;
      PlannedBand tried = blank;
      const double step = f2.width() / steps;
      tried.f2 = {f2.low + step / 2, step, static_cast<u32>(steps)};
      tried.f2_mismatch = std::pow(half_length / steps, 2);
      const double margin = space_.f2().f1_shift * step / 2;
      const double cost = share_rest(tried, {f1.low - margin, f1.high + margin}, shape);
      if (cost < least_cost) std::tie(planned, least_cost) = std::pair(tried, cost);
    }
  }

  // Returns the band's cost.
  double share_rest(PlannedBand& planned, Range f1, const TaskShape& shape) const {
    const double mismatch = depth_.mismatch - planned.f2_mismatch;
    const double half_length = std::sqrt(space_.f1_metric()) * f1.width() / 2;
    double least_cost = std::numeric_limits<double>::infinity();
    double best_steps = 0;
    double last_steps = 0;
    for (const double share : {0.999, 0.7, 0.5, 0.35, 0.24, 0.16, 0.1, 0.05}) {
      const double steps = std::max(std::ceil(half_length / std::sqrt(share * mismatch)), 1.0);
      if (steps == last_steps || (steps > kMaxF1Steps && best_steps > 0)) continue;
      last_steps = steps;
      const double f1_mismatch = std::pow(half_length / steps, 2);
      const double slots = planned.f2.count *
                           uncut_slots(*space_.tiling(), planned.top_hertz, mismatch - f1_mismatch);
      if (const double cost = blended_cost(shape, slots, slots * steps); cost < least_cost) {
        least_cost = cost;
        best_steps = steps;
        planned.bank_mismatch = mismatch - f1_mismatch;
        planned.mean_mismatch = (f1_mismatch + planned.f2_mismatch) / 3;
        planned.slots = static_cast<u64>(std::min(slots, 0x1p62));
      }
    }
    if (best_steps > kMaxF1Steps) {
      throw PastLimit("`f1`: it needs {:.1e} steps at this window, and the limit is {}", best_steps,
                      kMaxF1Steps);
    }
    planned.band.f1_count = static_cast<u32>(best_steps);
    planned.band.f1_first = to_spin_down(f1.low + f1.width() / best_steps / 2);
    planned.band.f1_step = best_steps > 1 ? to_spin_down(f1.width() / best_steps) : 0;
    return least_cost;
  }

  const SearchRequest& request_;
  const Depth& depth_;
  const TemplateSpace& space_;
  Frequency step_;
  u32 overlap_;
  std::vector<Range> reaches_;  // of each harmonic, in Hz
  std::vector<Run> runs_;
};

// The smallest, if none leaves enough trials.
u32 cheapest_transform(const BandCutter& cutter, double pairs, u64 units) {
  constexpr double kSavingWorthMoreMemory = 0.98;
  std::optional<u32> best;
  double least_cost = std::numeric_limits<double>::infinity();
  for (u32 log2_cells = cutter.least_log2_cells(); log2_cells <= kLog2CellsOnAnyGpu; ++log2_cells) {
    if (!cutter.fits(log2_cells)) continue;
    const u64 band_cells = cutter.usable_cells(log2_cells);
    if (cutter.cells() / band_cells > kMaxBands / 16 && log2_cells < kLog2CellsOnAnyGpu) continue;
    const TaskShape shape{log2_cells, pairs};
    double cost = 0;
    double trials = 0;
    cutter.cut(shape, band_cells, kBandsSampled, [&](const PlannedBand& band, double weight) {
      cost += weight * blended_cost(shape, band.templates(), band.trials());
      trials += weight * band.trials();
    });
    // Where a unit has few trials, one more makes it much longer than the others.
    const double each = trials / static_cast<double>(units);
    cost *= std::pow(std::ceil(each) / each, 2);
    if (!best || (each >= 1 && cost < kSavingWorthMoreMemory * least_cost)) {
      best = log2_cells;
      least_cost = cost;
    }
    if (band_cells >= cutter.cells()) break;
  }
  return best.value_or(kLog2CellsOnAnyGpu);
}

}  // namespace

void BandTotals::add(const PlannedBand& band, u32 log2_cells, double weight) {
  templates += weight * band.templates();
  trials += weight * band.trials();
  cells += weight * band.trials() * band.cells();
  bands += weight;
  frequencies_ += weight * band.cells();
  const double share = weight * band.cells() / frequencies_;
  mean_mismatch += share * (band.mean_mismatch - mean_mismatch);
  f2_mismatch += share * (band.f2_mismatch - f2_mismatch);
  band_fraction +=
      share * (std::ldexp(band.cells(), -static_cast<int>(log2_cells)) - band_fraction);
}

BandTotals estimate_bands(const SearchRequest& request, const Depth& depth,
                          const TemplateSpace& space, const Workload& lag_axis, TaskShape& shape) {
  const BandCutter cutter(request, depth, space, lag_axis);
  if (depth.transform_size == 0) {
    while (shape.log2_cells > kMinLog2Cells &&
           cutter.usable_cells(shape.log2_cells - 1) >= cutter.cells())
      --shape.log2_cells;
    shape.log2_cells = std::max(shape.log2_cells, cutter.least_log2_cells());
    while (shape.log2_cells < kLog2CellsOnAnyGpu && !cutter.fits(shape.log2_cells))
      ++shape.log2_cells;
  }
  const u64 band_cells = cutter.usable_cells(shape.log2_cells);
  if (!cutter.fits(shape.log2_cells) || cutter.cells() / band_cells > kMaxBands) {
    throw InputError("the transform is too small");
  }
  const Tiling& tiling = *space.tiling();
  BandTotals totals;
  cutter.cut(shape, band_cells, kBandsSampled, [&](PlannedBand band, double weight) {
    const Patch& patch = tiling.patches.front();
    const Lattice lattice = patch.lattice(band.top_hertz, band.bank_mismatch);
    band.mean_mismatch += patch.tightness() * lattice.mean_mismatch();
    // A cut leaves a circle of the sky's square, and its rim.
    const double round = tiling.sky_radius > 0 ? std::numbers::pi / 4 : 1;
    band.filled =
        std::min(round + 2 / std::sqrt(static_cast<double>(band.slots) / band.f2.count), 1.0);
    if (tiling.has_prior_cuts()) band.filled = wanted_share(tiling, patch, lattice);
    totals.add(band, shape.log2_cells, weight);
  });
  return totals;
}

// The weights are the nanoseconds of an H100 and of a CPU core. They are not the cost model's, so
// that refitting that does not move the cuts between a search's bands and units.
double blended_cost(const TaskShape& shape, double templates, double trials) {
  constexpr std::array<DeviceSpeed, 2> kWeights{
      {{"gpu", true, 0.00085, 0.002, 0.032, 0.2}, {"cpu", false, 1.2, 2, 18, 4}}};
  double cost = 0;
  for (const DeviceSpeed& some : kWeights)
    cost += shape.screen_seconds(some, templates, trials) / some.cell;
  return cost;
}

BandLayout lay_out_bands(const SearchRequest& request, const Depth& depth,
                         const TemplateSpace& space, const Workload& lag_axis, double pairs,
                         u64 units) {
  BandLayout layout;
  layout.step = lag_axis.frequency_step;
  const BandCutter cutter(request, depth, space, lag_axis);
  layout.shape = {depth.transform_size > 0 ? std::countr_zero(depth.transform_size)
                                           : cheapest_transform(cutter, pairs, units),
                  pairs};
  for (u32& size = layout.shape.log2_cells; size < kLog2CellsOnAnyGpu && !cutter.fits(size);)
    ++size;
  if (!cutter.fits(layout.shape.log2_cells)) {
    throw InputError("`transform_size`: 2^{} cells are too few for this comb",
                     layout.shape.log2_cells);
  }

  // Bands are made narrower than the transform allows only to give each unit a trial.
  for (u64 band_cells = std::min(cutter.usable_cells(layout.shape.log2_cells), cutter.cells());;
       band_cells /= 2) {
    if (cutter.cells() / band_cells > kMaxBands) {
      throw PastLimit("`f0`: it needs {} bands of 2^{} cells at this window, and the limit is {}",
                      cutter.cells() / band_cells, layout.shape.log2_cells, kMaxBands);
    }
    layout.bands.clear();
    layout.totals = {};
    cutter.cut(layout.shape, band_cells, 2 * kMaxBands, [&](PlannedBand band, double weight) {
      const Bank bank(space.tiling(), band.top_hertz, band.bank_mismatch, band.f2);
      band.slots = bank.slots();
      band.filled = bank.filled();
      band.mean_mismatch += bank.mean_mismatch();
      layout.totals.add(band, layout.shape.log2_cells, weight);
      layout.bands.push_back(std::move(band));
    });
    const double trials = layout.totals.trials;
    if (trials >= static_cast<double>(units)) return layout;
    if (band_cells == 1) {
      throw InputError("the search has only {:.0f} cells, too few for {} units", trials, units);
    }
  }
}

}  // namespace spinseek
