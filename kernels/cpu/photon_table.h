// The photons' phases, a column for each, so that a vector can load a run of one photon's partners.
#pragma once

#include <optional>
#include <span>
#include <vector>
#include "kernels/backend/pairing.h"
#include "kernels/common/emission.h"

namespace spinseek::cpu {

// This is emission_time of kernels/common for many photons, bit for bit, with the sines in vectors.
// `emitted` has room for one time for each photon.
void emission_times(std::span<const Photon> photons, const Template& where, Ticks* emitted);

// The most 32-bit lanes of any instruction set. Columns are this much longer than the photon list.
inline constexpr u32 kMaxLanes = 16;

// For each listed pair, these hold the later photon's phase minus the earlier photon's.
struct PairColumns {
  std::vector<Turns> lag;  // without the comb's gaps
  std::vector<Turns> phase;
  std::vector<Turns> f1_phase;
  std::vector<u32> weight;

  void resize(std::size_t pairs) {
    for (auto* column : {&lag, &phase, &f1_phase, &weight}) column->resize(pairs + kMaxLanes);
  }
};

// Holds PhotonPhases for the template last asked for.
class PhotonTable {
 public:
  PhotonTable(const Workload& workload, const Pairing& pairing, bool lists_pairs = true);

  // Costs nothing if the table already holds that template.
  void move_to(u32 band, u32 template_index);

  const Ticks* emitted() const { return emitted_.data(); }
  const Turns* lag() const { return lag_.data(); }
  const Turns* phase() const { return phase_.data(); }
  const Turns* f1_phase() const { return f1_phase_.data(); }
  const u32* weight() const { return weight_.data(); }
  // Fills the first places of these columns, as listed() has them.
  void list_pairs(u32 first, u32 end, PairColumns& columns) const;
  // Empty unless it lists pairs.
  const PairColumns& listed() const { return listed_; }

  u64 memory_used() const {
    return emitted_.size() * (sizeof(Ticks) + sizeof(PhotonPhases)) +
           listed_.lag.size() * sizeof(Pair);
  }

 private:
  const Workload* workload_;
  const Pairing* pairing_;
  std::optional<std::pair<u32, u32>> held_;
  std::vector<Ticks> emitted_;
  std::vector<Turns> lag_;
  std::vector<Turns> phase_;
  std::vector<Turns> f1_phase_;
  std::vector<u32> weight_;
  PairColumns listed_;
};

}  // namespace spinseek::cpu
