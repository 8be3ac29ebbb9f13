#include "kernels/cpu/sieve.h"

#include <cmath>

namespace spinseek::cpu {

Sieve::Sieve(const ScreenJob& job, const Workload& workload)
    : workload_(&workload),
      first_cell_(job.first_cell),
      end_cell_(job.end_cell),
      thresholds_(job.thresholds),
      entry_(workload.cascade ? workload.cascade->entry : SS_HIGHEST_LEVEL),
      bright_(workload.cascade ? workload.cascade->bright : SS_LOWEST_LEVEL),
      entry_room_(static_cast<std::size_t>(
          std::clamp<double>(4 * job.entries_per_trial * static_cast<double>(job.batch.trials()),
                             kLeastStageRoom, 1 << 22))) {}

const std::array<double, Sieve::kSections>& Sieve::section_gates() {
  const u32 cells = workload_->cells() / kSections;
  for (u32 i = 0; gates_are_stale_ && i < kSections; ++i) gates_[i] = gate(i * cells, cells);
  gates_are_stale_ = false;
  return gates_;
}

void Sieve::offer(CellAddress address, double value, double margin) {
  if (address.cell < first_cell_ || address.cell >= end_cell_) return;
  Level& threshold = thresholds_[address.cell >> workload_->log2_bucket_cells];
  const double gain = workload_->gain(address.cell);
  const auto high = static_cast<Level>(std::ceil((value + margin) * gain));
  if (high >= entry_ && threshold < bright_ && !overflowed_) {
    entered_.push_back(address);
    if (entered_.size() == 2 * entry_room_) drop_bright();
  }
  if (high < threshold) return;
  const auto low = static_cast<Level>(std::floor((value - margin) * gain));
  if (low > threshold) {
    gates_are_stale_ = true;
    threshold = low;
  }
  if (overflowed_) return;
  survivors_.push_back({address, low, high});
  if (survivors_.size() == 2 * std::size_t{kMaxSurvivors}) drop_beaten();
}

void Sieve::merge(const Sieve& other) {
  for (std::size_t bucket = 0; bucket < thresholds_.size(); ++bucket) {
    thresholds_[bucket] = std::max(thresholds_[bucket], other.thresholds_[bucket]);
  }
  gates_are_stale_ = true;
  overflowed_ |= other.overflowed_;
  survivors_.insert(survivors_.end(), other.survivors_.begin(), other.survivors_.end());
  entered_.insert(entered_.end(), other.entered_.begin(), other.entered_.end());
  entries_seen_ += other.entries_seen_;
}

std::vector<CellAddress> Sieve::take_entered() {
  drop_bright();
  drop_beaten();
  if (overflowed_) entered_.clear();
  entries_seen_ += entered_.size();
  return std::move(entered_);
}

ScreenResult Sieve::finish() && {
  drop_beaten();
  ScreenResult result;
  result.survivors = std::move(survivors_);
  result.overflowed = overflowed_;
  result.thresholds = std::move(thresholds_);
  result.entered = entries_seen_;
  return result;
}

void Sieve::drop_bright() {
  std::erase_if(entered_, [this](CellAddress address) {
    return thresholds_[address.cell >> workload_->log2_bucket_cells] >= bright_;
  });
  if (entered_.size() > entry_room_) {
    overflowed_ = true;
    entries_seen_ += entered_.size();
    entered_.clear();
  }
}

void Sieve::drop_beaten() {
  std::erase_if(survivors_, [this](const Survivor& survivor) {
    return survivor.high < thresholds_[survivor.address.cell >> workload_->log2_bucket_cells];
  });
  if (survivors_.size() > kMaxSurvivors) {
    overflowed_ = true;
    survivors_.resize(kMaxSurvivors);
  }
}

}  // namespace spinseek::cpu
