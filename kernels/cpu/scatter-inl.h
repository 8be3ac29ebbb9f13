// Adds every pair to the points of a group of slices. Pairs are made ready a
// chunk at a time, with a lane for each pair, and then added with a lane for each slice.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_SCATTER) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_SCATTER
#undef SPINSEEK_CPU_SCATTER
#else
#define SPINSEEK_CPU_SCATTER
#endif

#include <cmath>
#include <utility>

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/slice_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

// What each lane computes. Spare lanes repeat the last slice.
struct LaneSlices {
  LaneSlices(SliceGroup group, u32 log2_slices) {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      const u64 number = group.first + std::min(lane, group.count - 1);
      f1_index[lane] = static_cast<u32>(number >> log2_slices);
      slice[lane] = static_cast<u32>(number & ((1U << log2_slices) - 1));
    }
  }

  u32 f1_index[kLanes];
  u32 slice[kLanes];
};

// sum + weight exp(2 pi i phase), by minimax polynomials over half a turn, good to 8e-7.
HWY_INLINE Complex add_phasor(Complex sum, Floats weight, Words phase) {
  const Words sign = And(Add(phase, Set(kWords, SS_QUARTER_TURN)), Set(kWords, SS_HALF_TURN));
  weight = Xor(weight, BitCast(kFloats, sign));
  const Floats x =
      Mul(ConvertTo(kFloats, BitCast(kSigned, Add(phase, phase))), Set(kFloats, 0x1p-32F));
  const Floats squared = Mul(x, x);
  Floats cosine = MulAdd(squared, Set(kFloats, 0.219696798F), Set(kFloats, -1.33188016F));
  cosine = MulAdd(squared, cosine, Set(kFloats, 4.05841191F));
  cosine = MulAdd(squared, cosine, Set(kFloats, -4.93479286F));
  cosine = MulAdd(squared, cosine, Set(kFloats, 0.999999953F));
  Floats sine = MulAdd(squared, Set(kFloats, -0.554636144F), Set(kFloats, 2.54189901F));
  sine = MulAdd(squared, sine, Set(kFloats, -5.16714279F));
  sine = MulAdd(squared, sine, Set(kFloats, 3.14158202F));
  return {MulAdd(weight, cosine, sum.re), MulAdd(Mul(weight, x), sine, sum.im)};
}

class Scatter {
 public:
  Scatter(const SlicePlan& plan, const LaneSlices& lanes, Workspace& workspace, float* points)
      : plan_(plan), lanes_(lanes), workspace_(workspace), points_(points) {}

  // Returns a bound on what rounding the sums does to any cell, in units of pair weight.
  double add_all_pairs() {
    // Long sums are moved to double precision now and then, or their errors would set the margin.
    const u64 run = u64{kPairsPerPoint} * plan_.slicing.points();
    const bool in_runs = plan_.pairing.pairs() > 2 * run;
    if (in_runs) workspace_.totals.assign(plan_.slicing.points() * kPoint, 0);

    const auto first_pair = plan_.pairing.first_pair();
    u64 end_of_run = run;
    const auto added = [&](u32 pairs) {
      if (!in_runs || pairs < end_of_run) return;
      move_to_totals();
      end_of_run = pairs + run;
    };
    for (u32 j = 0; j + 1 < first_pair.size(); ++j) {
      add_pairs_of(j);
      added(first_pair[j + 1]);
    }
    for (u32 first = 0; first < plan_.pairing.terms().size(); first += kLanes) {
      add_listed(first);
      added(first + kLanes);
    }
    add_chunk();
    if (in_runs) {
      move_to_totals();
      std::copy(workspace_.totals.begin(), workspace_.totals.end(), points_);
    }
    // Each addition errs by at most 2^-24 of its result, and Cauchy-Schwarz bounds their sum. The
    // 2 allows for rounding the totals, and for processors that round each product too.
    return 2 * 0x1p-24 * std::sqrt(squares_ * plan_.pairing.pairs());
  }

 private:
  static constexpr u32 kChunk = 768;
  static constexpr u32 kPrefetchAhead = 32;
  static constexpr u32 kPairsPerPoint = 64;

  HWY_INLINE void add_pairs_of(u32 j) {
    const PhotonTable& photons = workspace_.photons;
    const u32 end = j + 1 + plan_.pairing.partners(j);
    const Words own_lag = Set(kWords, photons.lag()[j]);
    const Words own_phase = Set(kWords, photons.phase()[j]);
    const Words own_f1_phase = Set(kWords, photons.f1_phase()[j]);
    const Words own_weight = Set(kWords, photons.weight()[j]);
    for (u32 k = j + 1; k < end; k += kLanes) {
      add_lanes(Sub(LoadU(kWords, photons.lag() + k), own_lag),
                Sub(LoadU(kWords, photons.phase() + k), own_phase),
                Sub(LoadU(kWords, photons.f1_phase() + k), own_f1_phase),
                hn::ShiftRight<12>(
                    Add(Mul(LoadU(kWords, photons.weight() + k), own_weight), Set(kWords, 2048U))),
                end - k);
    }
  }

  HWY_INLINE void add_listed(u32 first) {
    const PairColumns& pairs = workspace_.photons.listed();
    add_lanes(LoadU(kWords, &pairs.lag[first]), LoadU(kWords, &pairs.phase[first]),
              LoadU(kWords, &pairs.f1_phase[first]), LoadU(kWords, &pairs.weight[first]),
              plan_.pairing.pairs() - first);
  }

  // The lane-wise make_pair, negated where the pair falls beyond the middle column.
  HWY_INLINE void add_lanes(Words lag, Words phase, Words f1_phase, Words weight, u32 pairs_left) {
    const Slicing slicing = plan_.slicing;
    const int bin_shift = static_cast<int>(32 - slicing.log2_cells);
    Words bin =
        ShiftRightSame(Add(lag, Set(kWords, SS_HALF_TURN >> slicing.log2_cells)), bin_shift);
    const Words mirror = BitCast(
        kWords, hn::ShiftRight<31>(BitCast(
                    kSigned, ShiftLeftSame(bin, static_cast<int>(32 - slicing.log2_width())))));
    bin = Sub(Xor(bin, mirror), mirror);
    const Words column = And(bin, Set(kWords, slicing.width() - 1));
    const Words row = And(ShiftRightSame(bin, static_cast<int>(slicing.log2_width())),
                          Set(kWords, slicing.rows() - 1));
    const Words point = Add(Mul(column, Set(kWords, slicing.column_stride())), row);

    const u32 at = count_;
    StoreU(Mul(point, Set(kWords, kPoint)), kWords, place_ + at);
    StoreU(Add(Sub(Xor(phase, mirror), mirror), hn::ShiftLeft<31>(bin)), kWords, phase_ + at);
    StoreU(Sub(Xor(f1_phase, mirror), mirror), kWords, f1_phase_ + at);
    StoreU(ShiftLeftSame(bin, bin_shift), kWords, per_cell_ + at);
    StoreU(ConvertTo(kFloats, BitCast(kSigned, weight)), kFloats, weight_ + at);
    count_ = at + std::min<u32>(kLanes, pairs_left);
    if (count_ >= kChunk) add_chunk();
  }

  HWY_NOINLINE void add_chunk() {
    const Words f1_index = LoadU(kWords, lanes_.f1_index);
    const Words slice = LoadU(kWords, lanes_.slice);
    float* const points = points_;
    const u32 count = std::exchange(count_, 0);
    Complex squares{Zero(kFloats), Zero(kFloats)};
    for (u32 i = 0; i < count; ++i) {
      prefetch<1>(points + place_[i + kPrefetchAhead]);
      const Words phase = Add(Add(Set(kWords, phase_[i]), Mul(Set(kWords, f1_phase_[i]), f1_index)),
                              Mul(Set(kWords, per_cell_[i]), slice));
      float* const point = points + place_[i];
      const Complex sum = add_phasor(load(point), Set(kFloats, weight_[i]), phase);
      store(sum, point);
      squares = {MulAdd(sum.re, sum.re, squares.re), MulAdd(sum.im, sum.im, squares.im)};
    }
    squares_ += GetLane(MaxOfLanes(kFloats, Add(squares.re, squares.im)));
  }

  void move_to_totals() {
    add_chunk();
    std::vector<double>& totals = workspace_.totals;
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += std::exchange(points_[i], 0.0F);
  }

  const SlicePlan& plan_;
  const LaneSlices& lanes_;
  Workspace& workspace_;
  float* points_;
  double squares_ = 0;  // of the results of all additions, in any one lane

  static constexpr u32 kRoom = kChunk + kMaxLanes + kPrefetchAhead;
  u32 count_ = 0;
  u32 place_[kRoom] = {};
  Turns phase_[kRoom];
  Turns f1_phase_[kRoom];
  Turns per_cell_[kRoom];
  float weight_[kRoom];
};

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
