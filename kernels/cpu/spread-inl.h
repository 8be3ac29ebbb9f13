// Filling::spread: fills the points of a whole run of groups at once, as spreading.h describes. A
// lane owns one spin-down of each group, and the points are done one after another on one grid.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_SPREAD) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_SPREAD
#undef SPINSEEK_CPU_SPREAD
#else
#define SPINSEEK_CPU_SPREAD
#endif

#include "kernels/cpu/fft-inl.h"
#include "kernels/cpu/margin.h"
#include "kernels/cpu/phasor-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

class Spreader {
 public:
  Spreader(const SlicePlan& plan, SliceRun run, Workspace& workspace)
      : plan_(plan),
        tables_(*plan.spreading),
        run_(run),
        groups_((run.count + kLanes - 1) / kLanes),
        log2_nodes_(log2_nodes(plan.scheme.run_groups)),
        nodes_(1U << log2_nodes_),
        grid_(workspace.line.at_least((nodes_ + kTaps) * kPoint)) {}

  // Each group's points follow the last's. Returns a bound on what spreading does to any cell, in
  // units of pair weight.
  double fill(const SortedPairs& sorted, float* points) {
    const Slicing slicing = plan_.scheme.slicing;
    for (u32 column = 0; column < slicing.columns(); ++column) {
      for (u32 row = 0; row < slicing.rows(); ++row) {
        fill_point(sorted.at(column * slicing.rows() + row),
                   points + (column * slicing.column_stride() + row) * kPoint);
      }
    }
    return spreading_error(plan_.pairing) +
           tables_.largest_factor * sums_error(squares_, 1.0 * kTaps * plan_.pairing.pairs());
  }

  // The last stage of the grid's transform.
  HWY_INLINE void operator()(float* leaf, std::size_t number, Lookahead& ahead) const {
    finish_leaf(leaf, tables_.blocks.data(), number, leaf, ahead);
  }

 private:
  static constexpr std::size_t kChunk = 32;
  static constexpr std::size_t kTapRoom = (kTaps + kLanes - 1) / kLanes * kLanes;
  static_assert(kTapRoom <= SpreadingTables::kPaddedTaps);

  void fill_point(std::span<const FoldedPair> pairs, float* point) {
    const std::size_t stride = plan_.scheme.slicing.points() * kPoint;
    if (pairs.empty()) {
      for (u32 group = 0; group < groups_; ++group) store(zero(), point + group * stride);
      return;
    }
    for (u32 group = 0; group < groups_; ++group) prefetch<1>(point + group * stride);
    clear(grid_, nodes_ + kTaps);
    for (std::size_t first = 0; first < pairs.size(); first += kChunk) {
      const auto chunk = pairs.subspan(first, std::min(kChunk, pairs.size() - first));
      prepare(chunk);
      spread(chunk);
    }
    // The grid is a circle.
    for (float* node = grid_; node != grid_ + (kTaps - 1) * kPoint; node += kPoint) {
      store(plus(load(node), load(node + nodes_ * kPoint)), node);
    }
    transform(grid_, log2_nodes_, tables_.blocks.data(), {grid_, 0}, *this);

    const SpreadingTables::Output* outputs = &tables_.outputs[nodes_ / 4 - groups_ / 2];
    for (u32 group = 0; group < groups_; ++group) {
      const SpreadingTables::Output output = outputs[group];
      store(times(load(grid_ + output.position * kPoint), broadcast(output.factor)),
            point + group * stride);
    }
    // Spare lanes hold trials past the run, whose peaks are not this job's to report.
    float* const last = point + (groups_ - 1) * stride;
    const auto used = FirstN(kFloats, run_.count - (groups_ - 1) * kLanes);
    store({IfThenElseZero(used, load(last).re), IfThenElseZero(used, load(last).im)}, last);
  }

  // What a pair's phase gains from one group to the next.
  static Turns turn_of(const FoldedPair& pair) { return pair.f1_phase * u32{kLanes}; }

  // Each pair's phasor in the middle group, and its taps.
  HWY_NOINLINE void prepare(std::span<const FoldedPair> pairs) {
    Phasor reduced[kChunk];
    const Words f1_index = Iota(kWords, static_cast<u32>(run_.first + groups_ / 2 * kLanes));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const Words phase =
          Add(Set(kWords, pairs[i].phase), Mul(Set(kWords, pairs[i].f1_phase), f1_index));
      reduced[i] = Phasor(Set(kFloats, pairs[i].weight), phase);
    }
    for (std::size_t i = 0; i < pairs.size(); ++i) store(reduced[i].added_to(zero()), phasors_[i]);
    const u32 shift = log2_nodes_;
    for (std::size_t tap = 0; tap < kTapRoom; tap += kLanes) {
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        const auto from_middle = static_cast<i32>((turn_of(pairs[i]) << shift) ^ SS_HALF_TURN);
        const Floats t = Mul(ConvertTo(kFloats, Set(kSigned, from_middle)), Set(kFloats, 0x1p-32F));
        Floats weights = LoadU(kFloats, tables_.taps[0] + tap);
        HWY_UNROLL(8)
        for (u32 n = 1; n < SpreadingTables::kTerms; ++n) {
          weights = MulAdd(weights, t, LoadU(kFloats, tables_.taps[n] + tap));
        }
        Store(weights, kFloats, taps_[i] + tap);
      }
    }
  }

  HWY_NOINLINE void spread(std::span<const FoldedPair> pairs) {
    float* const grid = grid_;
    const u32 shift = 32 - log2_nodes_;
    Complex squares[2] = {zero(), zero()};  // two, so that neither waits long for its last sum
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      float* const first = grid + (turn_of(pairs[i]) >> shift) * kPoint;
      Complex phasor = load(phasors_[i]);
      HWY_UNROLL(8)
      for (u32 tap = 0; tap < kTaps; ++tap) {
        const Floats weight = Set(kFloats, taps_[i][tap]);
        Complex before = load(first + tap * kPoint);
        Complex sum{MulAdd(weight, phasor.re, before.re), MulAdd(weight, phasor.im, before.im)};
        store(sum, first + tap * kPoint);
        squares[tap % 2] = add_squares(squares[tap % 2], sum);
      }
    }
    squares_ += largest_lane(plus(squares[0], squares[1]));
  }

  HWY_ALIGN float phasors_[kChunk][kPoint];
  HWY_ALIGN float taps_[kChunk][kTapRoom];
  const SlicePlan& plan_;
  const SpreadingTables& tables_;
  SliceRun run_;
  u32 groups_;
  u32 log2_nodes_;
  u32 nodes_;
  float* grid_;
  double squares_ = 0;  // of the results of all additions, in any one lane
};

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
