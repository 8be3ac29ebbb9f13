// The Walkers of kernels/common/cascade.h, with one in each lane of a few vectors. The arithmetic
// is theirs, bit for bit.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_WALKERS) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_WALKERS
#undef SPINSEEK_CPU_WALKERS
#else
#define SPINSEEK_CPU_WALKERS
#endif

#include <algorithm>
#include <bit>

#include "kernels/backend/cascade.h"
#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

// Looks phases up in so many entries of the table of phasors, a vector of entries at a time.
template <std::size_t kEntries, class Indices>
HWY_INLINE Signed look_up(const i32* table, Indices indices, Signed phase) {
  if constexpr (kEntries <= kLanes) {
    return TableLookupLanes(LoadU(kSigned, table), indices);
  } else {
    constexpr int kPassedBits = SS_PHASOR_BITS - std::countr_zero(kEntries);
    return IfNegativeThenElse(hn::ShiftLeft<kPassedBits>(phase),
                              look_up<kEntries / 2>(table + kEntries / 2, indices, phase),
                              look_up<kEntries / 2>(table, indices, phase));
  }
}

// The table's second half is the negative of its first.
HWY_INLINE Signed phasors_at(const i32* table, Signed phase) {
  const Signed lane = And(hn::ShiftRight<32 - SS_PHASOR_BITS>(phase), Set(kSigned, kLanes - 1));
  const Signed first_half = look_up<SS_PHASORS / 2>(table, IndicesFromVec(kSigned, lane), phase);
  return IfNegativeThenElse(phase, Neg(first_half), first_half);
}

// `kTilting` is as add_photon has it.
template <std::size_t kVectors, u32 kAxes, u32 kTilting>
class Walkers {
 public:
  static constexpr std::size_t kCount = kVectors * kLanes;

  // Spare lanes repeat the last candidate.
  Walkers(const DesignMatrix& matrix, const Stage& stage,
          std::span<const CascadeCandidate> candidates)
      : shift_(stage.shift), tilted_(stage.tilted) {
    std::ranges::copy(phasor_table(), table_);
    for (std::size_t lane = 0; lane < kCount; ++lane) {
      const Walker walker = matrix.start(candidates[std::min(lane, candidates.size() - 1)], stage);
      cell_[lane] = static_cast<i32>(walker.cell);
      f1_index_[lane] = static_cast<i32>(walker.f1_index);
      sum_[lane] = static_cast<i32>(walker.sum);
      for (u32 a = 0; a < kAxes; ++a) {
        offsets_[a][lane] = static_cast<i32>(walker.offsets[a]);
        tilts_[a][lane] = tilts_before_[a][lane] = sum_[lane];
      }
    }
  }

  template <u32 kMoved>
  HWY_INLINE void add_photon(const DesignRow& row, u32 weight) {
    HWY_UNROLL(4)
    for (std::size_t at = 0; at < kCount; at += kLanes) {
      Signed phase = Add(all(row.phases.phase), times(cell_ + at, row.phases.lag));
      phase = Add(phase, times(f1_index_ + at, row.phases.f1_phase));
      SS_UNROLLED for (u32 a = 0; a < kMoved; ++a) {
        phase = Add(phase, times(offsets_[a] + at, row.columns[a]));
      }
      const Signed phasor = phasors_at(table_, phase);
      add(sum_ + at, Mul(phasor, all(weight)));
      SS_UNROLLED for (u32 a = SS_PLAIN_AXES; a < kTilting; ++a) {
        add(tilts_[a] + at, Mul(phasor, all(tilt_weight(weight, row.columns[a]))));
      }
    }
  }

  // The compiler turns these loops over lanes into vectors.
  HWY_INLINE void close_segment(const Slopes slopes, u32 next) {
    const u32 shift = shift_;
    const auto empty = static_cast<i32>(empty_sum(shift));
    const i32 joins = next == SS_NEIGHBOUR_NEXT ? -1 : 0;
    for (u32 a = SS_PLAIN_AXES; a < kTilting; ++a) {
      if ((tilted_ >> a & 1U) == 0) continue;
      for (std::size_t lane = 0; lane < kCount; ++lane) {
        gradient_[a][lane] += tilt_gradient(unpacked(sum_[lane], shift), before(lane),
                                            tilts_[a][lane], tilts_before_[a][lane], shift);
        tilts_before_[a][lane] = (tilts_[a][lane] & joins) | (empty & ~joins);
        tilts_[a][lane] = empty;
      }
    }
    for (std::size_t lane = 0; lane < kCount; ++lane) {
      const SegmentSum own = unpacked(sum_[lane], shift);
      const i32 twist = link_twist(own, before(lane));
      score_[lane] += segment_score(own, before(lane));
      SS_UNROLLED for (u32 a = 0; a < kAxes; ++a) gradient_[a][lane] += twist * slopes.along[a];
      real_before_[lane] = own.real & joins;
      imaginary_before_[lane] = own.imaginary & joins;
      sum_[lane] = empty;
    }
  }

  Totals totals(std::size_t lane) const {
    Totals totals{score_[lane], {}};
    for (u32 a = 0; a < kAxes; ++a) totals.gradient[a] = gradient_[a][lane];
    return totals;
  }

 private:
  static HWY_INLINE Signed all(u32 word) { return Set(kSigned, static_cast<i32>(word)); }
  static HWY_INLINE Signed times(const i32* words, u32 factor) {
    return Mul(Load(kSigned, words), all(factor));
  }
  static HWY_INLINE void add(i32* words, Signed more) {
    Store(Add(Load(kSigned, words), more), kSigned, words);
  }
  HWY_INLINE SegmentSum before(std::size_t lane) const {
    return {real_before_[lane], imaginary_before_[lane]};
  }

  HWY_ALIGN i32 table_[SS_PHASORS];
  HWY_ALIGN i32 cell_[kCount];
  HWY_ALIGN i32 f1_index_[kCount];
  HWY_ALIGN i32 offsets_[kAxes][kCount];
  HWY_ALIGN i32 sum_[kCount];
  HWY_ALIGN i32 real_before_[kCount] = {};
  HWY_ALIGN i32 imaginary_before_[kCount] = {};
  HWY_ALIGN i32 tilts_[kAxes][kCount];
  HWY_ALIGN i32 tilts_before_[kAxes][kCount];
  HWY_ALIGN i32 score_[kCount] = {};
  HWY_ALIGN i32 gradient_[kAxes][kCount] = {};
  u32 shift_;
  u32 tilted_;
};

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
