// A lane owns one partner of the current photon. The arithmetic is that of pair_score, bit for bit.
#include "kernels/cpu/rescore.h"

#include <numeric>

#include "kernels/cpu/parallel.h"
#include "kernels/cpu/photon_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/rescore.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

Score sum_pairs(const PhotonTable& photons, const Turns* at_centre, const Turns* at_cell,
                const Pairing& pairing, u32 first, u32 end, i32 offset, u32 log2_cells) {
  const auto photon = [&](u32 j) {
    return CellPhases{photons.lag()[j], at_centre[j], at_cell[j], photons.weight()[j]};
  };
  Score total{};
  for (u32 j = first; j < end; ++j) {
    for (u32 k = j + 1; k <= j + pairing.partners(j); ++k) {
      const Score term = pair_score(photon(j), photon(k), offset, log2_cells);
      total.binned += term.binned;
      total.unbinned += term.unbinned;
    }
  }
  return total;
}

#else

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<u32> kWords;
constexpr hn::ScalableTag<i32> kSigned;
constexpr hn::ScalableTag<u64> kWide;
constexpr hn::ScalableTag<i64> kSums;
using Words = hn::Vec<hn::ScalableTag<u32> >;
using Sums = hn::Vec<hn::ScalableTag<i64> >;

// Moves the odd lanes to the even ones.
HWY_INLINE Words odd_lanes(Words words) {
  return BitCast(kWords, hn::ShiftRight<32>(BitCast(kWide, words)));
}

HWY_INLINE Words mul_high_even(Words a, Words b) {
  return odd_lanes(BitCast(kWords, MulEven(a, b)));
}

// The polynomial of sine_magnitude for the even lanes of x, which it leaves in the odd lanes.
HWY_INLINE Words sine_polynomial(Words x) {
  const Words squared = mul_high_even(x, x);
  Words sum = Sub(Set(kWords, 10033533U), mul_high_even(Set(kWords, 323885U), squared));
  sum = Sub(Set(kWords, 171129709U), mul_high_even(sum, squared));
  sum = Sub(Set(kWords, 1387195753U), mul_high_even(sum, squared));
  sum = Sub(Set(kWords, 3373259347U), mul_high_even(sum, squared));
  return BitCast(kWords, MulEven(sum, x));
}

// Adds weighted_cosine of every lane to the sums.
HWY_INLINE Sums add_weighted_cosines(Sums sums, Words weight, Words phase) {
  const auto turned = BitCast(kSigned, Add(phase, Set(kWords, SS_QUARTER_TURN)));
  const Words x =
      BitCast(kWords, Xor(hn::ShiftLeft<2>(turned), hn::ShiftRight<31>(hn::ShiftLeft<1>(turned))));
  const Words sine = OddEven(sine_polynomial(odd_lanes(x)), odd_lanes(sine_polynomial(x)));
  const Words magnitude =
      hn::ShiftRight<31 - SS_COSINE_BITS>(Add(sine, Set(kWords, 1U << (30 - SS_COSINE_BITS))));
  const auto negative = hn::ShiftRight<31>(turned);
  const auto cosine = Sub(Xor(BitCast(kSigned, magnitude), negative), negative);
  const Sums even = MulEven(BitCast(kSigned, weight), cosine);
  const Sums odd = MulEven(BitCast(kSigned, odd_lanes(weight)),
                           BitCast(kSigned, odd_lanes(BitCast(kWords, cosine))));
  return Add(sums, Add(even, odd));
}

// The sum over the pairs whose earlier photon is from `first` up to `end`.
Score sum_pairs(const PhotonTable& photons, const Turns* at_centre, const Turns* at_cell,
                const Pairing& pairing, u32 first, u32 end, i32 offset, u32 log2_cells) {
  const Turns* lag = photons.lag();
  const u32* weights = photons.weight();
  const Words whole_bins = Set(kWords, ~0U << (32U - log2_cells));
  Sums binned = Zero(kSums);
  Sums unbinned = Zero(kSums);
  for (u32 j = first; j < end; ++j) {
    const Words own_lag = Set(kWords, lag[j] - (SS_HALF_TURN >> log2_cells));
    const u32 last = j + pairing.partners(j);
    for (u32 k = j + 1; k <= last; k += Lanes(kWords)) {
      const Words product = Mul(Set(kWords, weights[j]), LoadU(kWords, weights + k));
      const Words weight = IfThenElseZero(FirstN(kWords, last + 1 - k),
                                          hn::ShiftRight<12>(Add(product, Set(kWords, 2048U))));
      const Words per_step = And(Sub(LoadU(kWords, lag + k), own_lag), whole_bins);
      binned =
          add_weighted_cosines(binned, weight,
                               Add(Sub(LoadU(kWords, at_centre + k), Set(kWords, at_centre[j])),
                                   Mul(Set(kWords, static_cast<u32>(offset)), per_step)));
      unbinned = add_weighted_cosines(unbinned, weight,
                                      Sub(LoadU(kWords, at_cell + k), Set(kWords, at_cell[j])));
    }
  }
  return {GetLane(SumOfLanes(kSums, binned)), GetLane(SumOfLanes(kSums, unbinned))};
}

#endif

}  // namespace
}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinseek::cpu {
namespace {

HWY_EXPORT(sum_pairs);

constexpr double kCyclesPerPair = 4;

// What one thread needs to score cells.
class CellScorer {
 public:
  CellScorer(const Workload& workload, const Pairing& pairing)
      : workload_(&workload),
        pairing_(&pairing),
        photons_(workload),
        at_centre_(workload.photons.size() + kMaxLanes),
        at_cell_(at_centre_.size()) {}

  // The share of one of `parts` runs of photons, which have about as many pairs each.
  Score score(u32 band, CellAddress address, u32 part, u32 parts) {
    photons_.move_to(band, address.template_index);
    const i32 offset = cell_offset(address.cell, workload_->log2_cells);
    const Frequency from_centre = workload_->frequency_step * offset;
    for (std::size_t j = 0; j < workload_->photons.size(); ++j) {
      at_centre_[j] = photons_.phase()[j] + address.f1_index * photons_.f1_phase()[j];
      at_cell_[j] = at_centre_[j] + frequency_phase(from_centre, photons_.emitted()[j]);
    }
    return HWY_DYNAMIC_DISPATCH(sum_pairs)(photons_, at_centre_.data(), at_cell_.data(), *pairing_,
                                           first_photon(part, parts), first_photon(part + 1, parts),
                                           offset, workload_->log2_cells);
  }

 private:
  u32 first_photon(u32 part, u32 parts) const {
    const auto first_pair = pairing_->first_pair();
    const u64 pair = u64{pairing_->pairs()} * part / parts;
    return std::lower_bound(first_pair.begin(), first_pair.end(), pair) - first_pair.begin();
  }

  const Workload* workload_;
  const Pairing* pairing_;
  PhotonTable photons_;
  std::vector<Turns> at_centre_;
  std::vector<Turns> at_cell_;
};

}  // namespace

RescoreResult rescore(const Workload& workload, const Pairing& pairing, const RescoreJob& job,
                      unsigned threads) {
  const std::size_t cells = job.cells.size();
  if (cells == 0) return {};
  // Cells of one template share their emission times.
  std::vector<u32> order(cells);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](u32 a, u32 b) {
    return job.cells[a].template_index < job.cells[b].template_index;
  });

  threads = useful_threads(threads, pairing.pairs(), kCyclesPerPair * pairing.pairs() * cells);
  const u32 parts = cells < 4 * threads ? threads : 1;
  std::vector<CellScorer> scorers(threads, CellScorer(workload, pairing));
  std::vector<Score> shares(cells * parts);
  run_tasks(threads, shares.size(), [&](unsigned thread, u64 task) {
    shares[task] =
        scorers[thread].score(job.band, job.cells[order[task / parts]], task % parts, parts);
  });

  RescoreResult result{std::vector<Score>(cells)};
  for (std::size_t task = 0; task < shares.size(); ++task) {
    Score& score = result.scores[order[task / parts]];
    score.binned += shares[task].binned;
    score.unbinned += shares[task].unbinned;
  }
  return result;
}

}  // namespace spinseek::cpu
#endif
