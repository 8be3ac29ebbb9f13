// A lane owns one pair. The arithmetic is that of pair_score, bit for bit.
#include "kernels/cpu/rescore.h"

#include <algorithm>
#include <numeric>

#include "kernels/cpu/photon_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/rescore.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "kernels/cpu/sine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<i64> kSums;
using Sums = hn::Vec<hn::ScalableTag<i64>>;

// Adds weighted_cosine of every lane to the sums.
HWY_INLINE Sums add_weighted_cosines(Sums sums, Words weights, Words phase) {
  const Signed weight = BitCast(kSigned, weights);
  const Signed cosine = fixed_sines<SS_COSINE_BITS>(Add(phase, Set(kWords, SS_QUARTER_TURN)));
#if HWY_TARGET != HWY_SCALAR
  sums = Add(sums, MulEven(odd_lanes(weight), odd_lanes(cosine)));
#endif
  return Add(sums, MulEven(weight, cosine));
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

// The sum over listed pairs. `at_cell` is what each adds to its phase at the band's centre.
Score sum_listed(const PairColumns& pairs, const Turns* at_cell, u32 first, u32 end, u32 f1_index,
                 i32 offset, u32 log2_cells) {
  const Words half_bin = Set(kWords, SS_HALF_TURN >> log2_cells);
  const Words whole_bins = Set(kWords, ~0U << (32U - log2_cells));
  Sums binned = Zero(kSums);
  Sums unbinned = Zero(kSums);
  for (u32 p = first; p < end; p += Lanes(kWords)) {
    const Words weight = IfThenElseZero(FirstN(kWords, end - p), LoadU(kWords, &pairs.weight[p]));
    const Words phase = Add(LoadU(kWords, &pairs.phase[p]),
                            Mul(Set(kWords, f1_index), LoadU(kWords, &pairs.f1_phase[p])));
    const Words per_step = And(Add(LoadU(kWords, &pairs.lag[p]), half_bin), whole_bins);
    binned = add_weighted_cosines(binned, weight,
                                  Add(phase, Mul(Set(kWords, static_cast<u32>(offset)), per_step)));
    unbinned = add_weighted_cosines(unbinned, weight, Add(phase, LoadU(kWords, at_cell + p)));
  }
  return {GetLane(SumOfLanes(kSums, binned)), GetLane(SumOfLanes(kSums, unbinned))};
}

}  // namespace
}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinseek::cpu {
namespace {

HWY_EXPORT(sum_pairs);
HWY_EXPORT(sum_listed);

constexpr double kCyclesPerPair = 4;

// What one thread needs to score cells.
constexpr u32 kPairsAtOnce = 1024;

class CellScorer {
 public:
  CellScorer(const Workload& workload, const Pairing& pairing)
      : workload_(&workload),
        pairing_(&pairing),
        photons_(workload, pairing, false),
        at_centre_(workload.photons.size() + kMaxLanes),
        at_cell_(at_centre_.size()),
        pairs_at_cell_(kPairsAtOnce + kMaxLanes) {
    columns_.resize(kPairsAtOnce);
  }

  // The share of one of `parts` runs of photons, which have about as many pairs each.
  Score score(u32 band, CellAddress address, u32 part, u32 parts) {
    photons_.move_to(band, address.template_index);
    const i32 offset = cell_offset(address.cell, workload_->log2_cells);
    const Frequency from_centre = cell_frequency(workload_->grid(workload_->bands[band]), offset);
    if (pairing_->listed()) return score_listed(address, from_centre, part, parts);
    for (std::size_t j = 0; j < workload_->photons.size(); ++j) {
      at_centre_[j] = photons_.phase()[j] + address.f1_index * photons_.f1_phase()[j];
      at_cell_[j] = at_centre_[j] + frequency_phase(from_centre, photons_.emitted()[j]);
    }
    return HWY_DYNAMIC_DISPATCH(sum_pairs)(photons_, at_centre_.data(), at_cell_.data(), *pairing_,
                                           first_photon(part, parts), first_photon(part + 1, parts),
                                           offset, workload_->log2_cells);
  }

 private:
  Score score_listed(CellAddress address, Frequency from_centre, u32 part, u32 parts) {
    for (std::size_t j = 0; j < workload_->photons.size(); ++j) {
      at_cell_[j] = frequency_phase(from_centre, photons_.emitted()[j]);
    }
    const auto first = static_cast<u32>(u64{pairing_->pairs()} * part / parts);
    const auto end = static_cast<u32>(u64{pairing_->pairs()} * (part + 1) / parts);
    Score sum{};
    for (u32 from = first; from < end; from += kPairsAtOnce) {
      const u32 count = std::min(kPairsAtOnce, end - from);
      photons_.list_pairs(from, from + count, columns_);
      for (u32 p = 0; p < count; ++p) {
        const auto [j, k] = pairing_->indices()[from + p];
        pairs_at_cell_[p] = at_cell_[k] - at_cell_[j];
      }
      const Score some = HWY_DYNAMIC_DISPATCH(sum_listed)(
          columns_, pairs_at_cell_.data(), 0, count, address.f1_index,
          cell_offset(address.cell, workload_->log2_cells), workload_->log2_cells);
      sum = {sum.binned + some.binned, sum.unbinned + some.unbinned};
    }
    return sum;
  }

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
  std::vector<Turns> pairs_at_cell_;
  PairColumns columns_;
};

}  // namespace

RescoreResult rescore(const Workload& workload, const Pairing& pairing, const RescoreJob& job,
                      ThreadPool& pool) {
  const std::size_t cells = job.cells.size();
  if (cells == 0) return {};
  // Cells of one template share their emission times.
  std::vector<u32> order(cells);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](u32 a, u32 b) {
    return job.cells[a].template_index < job.cells[b].template_index;
  });

  const unsigned threads =
      pool.useful_threads(pairing.pairs(), kCyclesPerPair * pairing.pairs() * cells);
  const u32 parts = cells < 4 * threads ? threads : 1;
  std::vector<CellScorer> scorers(threads, CellScorer(workload, pairing));
  std::vector<Score> shares(cells * parts);
  pool.run(threads, shares.size(), [&](unsigned thread, u64 task) {
    shares[task] =
        scorers[thread].score(job.band, job.cells[order[task / parts]], task % parts, parts);
  });

  RescoreResult result{std::vector<Score>(cells)};
  for (std::size_t task = 0; task < shares.size(); ++task) {
    Score& score = result.scores[order[task / parts]];
    score.binned += shares[task].binned;
    score.unbinned += shares[task].unbinned;
  }
  for (std::size_t i = 0; i < cells; ++i)
    result.scores[i] = workload.with_gain(result.scores[i], job.cells[i].cell);
  return result;
}

}  // namespace spinseek::cpu
#endif
