// Sorts a sub-batch's pairs into the lists that pass 1 reads, by counting, placing and filling as
// kernels/gpu/device/pairs.cl does. Each template has kListRoom counts and starts, and its entries
// lie list after list. Here an entry's step is its bin over N, and its amplitude is the whole
// pair's.
#pragma once

#include "kernels/cuda/tensor_core.cuh"
#include "kernels/gpu/device/pairs.cl"

namespace spinseek::tensor {

SS_DEVICE u32 list_of(u32 bin) { return bin % 128 * 128 + input_number(bin / 128 % 128); }

// A pair is listed under its bin or, with its photons swapped, under the negative: 1 or -1.
SS_DEVICE u32 listed_sign(u32 bin) {
  const bool both = bin % 64 == 0;
  return (both ? bin % kColumns <= kColumns / 2 : bin % 128 < 64) ? 1 : ~0U;
}

// Where a list serves one side, the pair has a second entry in the mirror's, at the same place. If
// that is the same list, it comes next.
SS_DEVICE bool has_second(u32 bin) { return bin % 64 == 0; }
SS_DEVICE u32 own_mirror(u32 bin) { return bin % (kColumns / 2) == 0 ? 1 : 0; }

// A thread owns a pair. `counts` must be zero. Adjacent blocks take different templates, so that
// fewer atomics meet.
SS_KERNEL count_lists(const ScreenSettings* __restrict__ job, const PairIndex* __restrict__ indices,
                      const PairTerms* __restrict__ terms, const PhotonPhases* __restrict__ phases,
                      u32 first, u32 end, u32* counts, u32* __restrict__ places) {
  const u32 templates = gridDim.x / ((end - first + SS_GROUP - 1) / SS_GROUP);
  const PairPlace place{blockIdx.x % templates,
                        first + blockIdx.x / templates * SS_GROUP + threadIdx.x};
  if (place.pair >= end) return;
  u32 bin = load_pair(job, indices, terms, phases, place).bin;
  bin *= listed_sign(bin);
  counts += place.which * kListRoom;
  places[place.which * job->pairs + place.pair] =
      atomicAdd(&counts[list_of(bin)], 1 + own_mirror(bin));
  if (has_second(bin) && own_mirror(bin) == 0) atomicAdd(&counts[list_of(0U - bin)], 1U);
}

// A block owns a template, and turns its counts into starts by a prefix sum.
SS_KERNEL place_lists(const ScreenSettings* __restrict__ job, const u32* __restrict__ counts,
                      u32* __restrict__ starts, i32* l1_norms) {
  constexpr u32 kShare = kListRoom / SS_GROUP;
  SS_SHARED u32 words[kListRoom];
  SS_SHARED u32 totals[SS_GROUP];
#pragma unroll
  for (u32 i = 0; i < kShare; ++i) {
    words[i * SS_GROUP + threadIdx.x] = counts[blockIdx.x * kListRoom + i * SS_GROUP + threadIdx.x];
  }
  __syncthreads();
  u32* own = words + threadIdx.x * kShare;
  u32 total = 0;
#pragma unroll
  for (u32 i = 0; i < kShare; ++i) total += own[i];
  totals[threadIdx.x] = total;
  __syncthreads();

  u32 start = blockIdx.x * 2 * job->pairs;
#pragma unroll 16
  for (u32 t = 0; t < threadIdx.x; ++t) start += totals[t];
#pragma unroll
  for (u32 i = 0; i < kShare; ++i) {
    const u32 count = own[i];
    own[i] = start;
    start += count;
  }
  __syncthreads();
#pragma unroll
  for (u32 i = 0; i < kShare; ++i) {
    starts[blockIdx.x * kListRoom + i * SS_GROUP + threadIdx.x] = words[i * SS_GROUP + threadIdx.x];
  }
  if (threadIdx.x == 0) l1_norms[blockIdx.x] = 0;
}

// A thread owns a pair, and writes its entries.
SS_KERNEL fill_lists(const ScreenSettings* __restrict__ job, const PairIndex* __restrict__ indices,
                     const PairTerms* __restrict__ terms, const PhotonPhases* __restrict__ phases,
                     u32 first, u32 end, const u32* __restrict__ starts,
                     const u32* __restrict__ places, Entry* __restrict__ entries) {
  const PairPlace place = pair_place(first, end);
  if (place.pair >= end) return;
  const u32 in_list = places[place.which * job->pairs + place.pair];
  const Pair pair = load_pair(job, indices, terms, phases, place);
  const float amplitude = static_cast<float>(pair.weight) * job->sigma_per_weight;
  const auto put = [&](u32 sign, u32 at) {
    const u32 bin = sign * pair.bin;
    entries[starts[place.which * kListRoom + list_of(bin)] + at] = {
        bin << (32 - job->log2_cells), sign * pair.phase, sign * pair.f1_phase, amplitude};
  };
  put(listed_sign(pair.bin), in_list);
  if (has_second(pair.bin)) put(0U - listed_sign(pair.bin), in_list + own_mirror(pair.bin));
}

// A team of SS_COLUMN_TEAM threads owns a list. No sum of a list can exceed its L1 norm, the sum of
// its amplitudes. Hardly one exceeds `deviations` standard deviations plus the share of that norm
// which a pulsar at the peak limit would have. The template's norm becomes the lesser of the two,
// for its heaviest list. A list with too many entries gets a norm so high that the screen is
// repeated in fp32. Positive floats order as their bits do.
SS_KERNEL weigh_lists(const ScreenSettings* __restrict__ job, const u32* __restrict__ starts,
                      const Entry* __restrict__ entries, float deviations, float share_per_level,
                      i32* l1_norms) {
  const u32 which = SS_ITEM / SS_COLUMN_TEAM / kLists;
  const u32 list = SS_ITEM / SS_COLUMN_TEAM % kLists;
  starts += which * kListRoom + list;
  float sum = 0;
  float squares = 0;
#pragma unroll 4
  for (u32 e = starts[0] + threadIdx.x % SS_COLUMN_TEAM; e < starts[1]; e += SS_COLUMN_TEAM) {
    const float amplitude = entries[e].amplitude;
    sum += amplitude;
    squares += amplitude * amplitude;
  }
#pragma unroll
  for (u32 flip = 1; flip < SS_COLUMN_TEAM; flip *= 2) {
    sum += __int_as_float(__shfl_xor_sync(kAllLanes, __float_as_int(sum), flip));
    squares += __int_as_float(__shfl_xor_sync(kAllLanes, __float_as_int(squares), flip));
  }
  // In a list that is its own mirror, a pair's two entries are not independent.
  if (list == list_of(0) || list == list_of(kColumns / 2)) squares *= 2;
  const float pulsed = static_cast<float>(job->peak_limit) * share_per_level * sum;
  const float l1_norm =
      fmin(sum, fmax(deviations / 2 * sqrtf(squares) + pulsed, kLeastNormShare * sum));
  i32 bits = __float_as_int(starts[1] - starts[0] > kMostListEntries ? 1e4F : fmax(l1_norm, 1e-6F));
#pragma unroll
  for (u32 flip = SS_COLUMN_TEAM; flip < 32; flip *= 2) {
    bits = max(bits, static_cast<i32>(__shfl_xor_sync(kAllLanes, bits, flip)));
  }
  // Atomics on one word would queue.
  SS_SHARED i32 of_warps[SS_GROUP / 32];
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = bits;
  __syncthreads();
  if (threadIdx.x != 0) return;
#pragma unroll
  for (const i32 other : of_warps) bits = max(bits, other);
  atomicMax(&l1_norms[which], bits);
}

}  // namespace spinseek::tensor
