// The part of a work unit that says which cells there are and how they are scored: all that a back
// end needs to know.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>
#include "kernels/backend/cascade.h"
#include "kernels/backend/taper.h"
#include "kernels/common/emission.h"
#include "kernels/common/score.h"
#include "kernels/common/survivor.h"

namespace spinseek {

// A band's sky positions and orbits, by number. They are either listed, or made one at a time when
// a job needs them.
class TemplateRange {
 public:
  // It gives nothing for a number that a cut has left empty, and any thread may call it.
  using Maker = std::function<std::optional<Template>(u32)>;

  TemplateRange() = default;
  TemplateRange(u32 size, Maker maker) : size_(size), maker_(std::move(maker)) {}
  explicit TemplateRange(std::vector<Template> list)
      : size_(static_cast<u32>(list.size())),
        maker_([kept = std::make_shared<const std::vector<Template>>(std::move(list))](u32 number) {
          return std::optional(kept->at(number));
        }) {}

  // The count includes the empty numbers.
  u32 size() const { return size_; }
  std::optional<Template> find(u32 number) const {
    return number < size_ ? maker_(number) : std::nullopt;
  }
  // The number must not be empty.
  Template operator[](u32 number) const { return find(number).value(); }

  TemplateRange first(u32 count) const { return {std::min(count, size_), maker_}; }

 private:
  u32 size_ = 0;
  Maker maker_;
};

inline constexpr u32 kMinLog2Cells = 10;
inline constexpr u32 kMaxLog2Cells = 26;
inline constexpr u32 kLog2CellsOnAnyGpu = 24;   // even with a library's transform
inline constexpr u32 kMaxLog2Buckets = 12;      // to a band
inline constexpr u32 kMaxLog2BucketCells = 14;  // so that one bucket's cells fit a survivor list
inline constexpr u64 kMaxPairs = u64{1} << 27;
inline constexpr u64 kMaxTaperedPairs = u64{1}
                                        << 24;  // so that their squared weights sum in 64 bits
inline constexpr u32 kMaxPhotons = 1U << 24;
inline constexpr u32 kMaxF1Steps = 1U << 20;  // beyond it, the steps' rounding errors add up
inline constexpr u32 kMaxListLength = 4096;
inline constexpr Ticks kLargestAxis = (Ticks{1} << 16) << 32;
inline constexpr Ticks kFarthestArrival = (Ticks{3} << 29) << 32;  // 51 years

inline bool arrives_earlier(const Photon& a, const Photon& b) { return a.arrival < b.arrival; }

// A range of signal frequencies that one transform covers, with its trials: every template at
// every spin-down. A band knows nothing of harmonics.
struct Band {
  Frequency centre = 0;  // of cell N/2
  u32 first_cell = 0;    // only the cells from first_cell up to, but without, end_cell count
  u32 end_cell = 0;
  SpinDown f1_first = 0;
  SpinDown f1_step = 0;
  u32 f1_count = 1;
  TemplateRange templates;

  u64 trials() const { return u64{f1_count} * templates.size(); }
};

struct Workload {
  std::vector<Photon> photons;  // by arrival

  // Photons whose arrivals differ by at most half of this form a pair, whatever the template.
  Ticks window = 0;
  // If not 0, pairs are as Taper weighs them instead, and only those of at least this weight count.
  u32 least_pair_weight = 0;
  Comb comb;     // only with a taper
  u32 taps = 1;  // the lag bins that share a pair; 2 only with a taper
  // Without a comb, at most 1 / window. A finer step oversamples the spectrum.
  Frequency frequency_step = 0;
  u32 log2_cells = 0;  // the transform's size

  // The list holds the best cell of each of the `list_length` best buckets. A bucket is a run of
  // 2^log2_bucket_cells cells of one band, over all its trials.
  u32 log2_bucket_cells = 0;
  u32 list_length = 0;

  std::vector<Band> bands;
  std::shared_ptr<const Cascade> cascade;  // null if there is none

  // Sets the window, the frequency step and the comb. A width of 1 is no comb.
  void set_lag_axis(double window_seconds, double oversample, double comb_width,
                    double orbit_hertz);

  u32 cells() const { return 1U << log2_cells; }
  u32 buckets() const { return 1U << (log2_cells - log2_bucket_cells); }
  Grid grid(const Band& band) const {
    return {band.centre, frequency_step, band.f1_first, band.f1_step, comb.spacing, comb.gap};
  }
  Frequency frequency(const Band& band, u32 cell) const {
    return band.centre + cell_frequency(grid(band), cell_offset(cell, log2_cells));
  }
  double gain(u32 cell) const { return cell_gain(cell, log2_cells, taps) / double{SS_UNIT_GAIN}; }
  // Turns a cell's plain sums over the pairs into its canonical ones.
  Score with_gain(Score sums, u32 cell) const {
    if (taps == 1) return sums;
    return {mul_high_i64(4 * sums.binned, i64{cell_gain(cell, log2_cells, taps)} << 48),
            sums.unbinned};
  }
  // No cell of that run reaches `level` if its transform's output is under what this returns.
  double before_gain(double level, u32 first_cell, u32 count) const;
  // A cut may leave a template's number empty. trials() counts those numbers too, and
  // filled_trials() estimates the others from a sample.
  u64 trials() const;
  double filled_trials() const;
  bool has(u32 band, CellAddress address) const;
  // Returns a copy with only the first trials: at least one, and at most as many as asked.
  Workload shortened(u64 most_trials) const;
};

// Throws InputError if a size or value is outside what the integer arithmetic can hold.
void check_limits(const Workload& workload);

}  // namespace spinseek
