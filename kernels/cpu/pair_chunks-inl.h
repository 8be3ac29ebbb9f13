// Makes a template's pairs ready for a slicing, a chunk at a time, with a lane for each pair.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_PAIR_CHUNKS) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_PAIR_CHUNKS
#undef SPINSEEK_CPU_PAIR_CHUNKS
#else
#define SPINSEEK_CPU_PAIR_CHUNKS
#endif

#include "kernels/cpu/lanes-inl.h"
#include "kernels/cpu/slice_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

// A pair's place in the array is its column times one stride, plus its row times the other.
struct Strides {
  u32 column;
  u32 row;
};

// FoldedPairs, stored a member at a time, and their places.
struct PairChunk {
  static constexpr u32 kFull = 768;
  static constexpr u32 kAhead = 32;  // so many places past the last may be read, to prefetch
  static constexpr u32 kRoom = kFull + kMaxLanes + kAhead;

  FoldedPair operator[](std::size_t i) const {
    return {phase[i], f1_phase[i], per_cell[i], weight[i]};
  }

  u32 count = 0;
  u32 place[kRoom] = {};
  Turns phase[kRoom];
  Turns f1_phase[kRoom];
  Turns per_cell[kRoom];
  float weight[kRoom];
};

// The lane-wise make_pair, negated where the pair falls beyond the middle column.
HWY_INLINE void fold_pairs(Slicing slicing, Strides strides, Words lag, Words phase, Words f1_phase,
                           Words weight, u32 at, PairChunk& chunk) {
  const int bin_shift = static_cast<int>(32 - slicing.log2_cells);
  Words bin = ShiftRightSame(Add(lag, Set(kWords, SS_HALF_TURN >> slicing.log2_cells)), bin_shift);
  const Words mirror = BitCast(
      kWords, hn::ShiftRight<31>(BitCast(
                  kSigned, ShiftLeftSame(bin, static_cast<int>(32 - slicing.log2_width())))));
  bin = Sub(Xor(bin, mirror), mirror);
  const Words column = And(bin, Set(kWords, slicing.width() - 1));
  const Words row = And(ShiftRightSame(bin, static_cast<int>(slicing.log2_width())),
                        Set(kWords, slicing.rows() - 1));

  StoreU(Add(Mul(column, Set(kWords, strides.column)), Mul(row, Set(kWords, strides.row))), kWords,
         chunk.place + at);
  StoreU(Add(Sub(Xor(phase, mirror), mirror), hn::ShiftLeft<31>(bin)), kWords, chunk.phase + at);
  StoreU(Sub(Xor(f1_phase, mirror), mirror), kWords, chunk.f1_phase + at);
  StoreU(ShiftLeftSame(bin, bin_shift), kWords, chunk.per_cell + at);
  StoreU(ConvertTo(kFloats, BitCast(kSigned, weight)), kFloats, chunk.weight + at);
}

// Calls use(chunk) until every pair has been in one.
template <class Use>
void for_each_chunk(const Pairing& pairing, const PhotonTable& photons, Slicing slicing,
                    Strides strides, Use&& use) {
  PairChunk chunk;
  u32 count = 0;
  const auto hand_over = [&] {
    chunk.count = count;
    count = 0;
    use(chunk);
  };

  for (u32 j = 0; j + 1 < pairing.first_pair().size(); ++j) {
    const u32 end = j + 1 + pairing.partners(j);
    const Words own_lag = Set(kWords, photons.lag()[j]);
    const Words own_phase = Set(kWords, photons.phase()[j]);
    const Words own_f1_phase = Set(kWords, photons.f1_phase()[j]);
    const Words own_weight = Set(kWords, photons.weight()[j]);
    for (u32 k = j + 1; k < end; k += kLanes) {
      const Words product = Mul(LoadU(kWords, photons.weight() + k), own_weight);
      fold_pairs(slicing, strides, Sub(LoadU(kWords, photons.lag() + k), own_lag),
                 Sub(LoadU(kWords, photons.phase() + k), own_phase),
                 Sub(LoadU(kWords, photons.f1_phase() + k), own_f1_phase),
                 hn::ShiftRight<12>(Add(product, Set(kWords, 2048U))), count, chunk);
      count += std::min<u32>(kLanes, end - k);
      if (count >= PairChunk::kFull) hand_over();
    }
  }

  const PairColumns& listed = photons.listed();
  const auto end = static_cast<u32>(pairing.terms().size());
  for (u32 p = 0; p < end; p += kLanes) {
    fold_pairs(slicing, strides, LoadU(kWords, &listed.lag[p]), LoadU(kWords, &listed.phase[p]),
               LoadU(kWords, &listed.f1_phase[p]), LoadU(kWords, &listed.weight[p]), count, chunk);
    count += std::min<u32>(kLanes, end - p);
    if (count >= PairChunk::kFull) hand_over();
  }
  hand_over();
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
