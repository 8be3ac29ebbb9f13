#include "kernels/cpu/photon_table.h"

namespace spinseek::cpu {

PhotonTable::PhotonTable(const Workload& workload, const Pairing& pairing, bool lists_pairs)
    : workload_(&workload),
      pairing_(&pairing),
      emitted_(workload.photons.size() + kMaxLanes),
      lag_(emitted_.size()),
      phase_(emitted_.size()),
      f1_phase_(emitted_.size()),
      weight_(emitted_.size()) {
  for (std::size_t j = 0; j < workload.photons.size(); ++j) weight_[j] = workload.photons[j].weight;
  if (lists_pairs) listed_.resize(pairing.terms().size());
}

void PhotonTable::move_to(u32 band, u32 template_index) {
  if (held_ == std::pair(band, template_index)) return;
  const Grid grid = workload_->grid(workload_->bands.at(band));
  const Template where = workload_->bands[band].templates[template_index];
  const std::vector<Photon>& photons = workload_->photons;
  emission_times(photons, where, emitted_.data());
  for (std::size_t j = 0; j < photons.size(); ++j) {
    const PhotonPhases phases = photon_phases(emitted_[j], weight_[j], grid, where.f2);
    lag_[j] = phases.lag;
    phase_[j] = phases.phase;
    f1_phase_[j] = phases.f1_phase;
  }
  if (!listed_.lag.empty()) list_pairs(0, static_cast<u32>(pairing_->terms().size()), listed_);
  held_ = {band, template_index};
}

void PhotonTable::list_pairs(u32 first, u32 end, PairColumns& columns) const {
  const auto indices = pairing_->indices();
  const auto terms = pairing_->terms();
  const u32 log2_cells = workload_->log2_cells;
  const u32 taps = workload_->taps;
  for (u32 p = first; p < end; ++p) {
    const auto [j, k] = indices[p];
    const PairTerms own = tap_terms(terms[p], lag_[j], lag_[k], log2_cells, taps, p);
    columns.lag[p - first] = lag_[k] - lag_[j] - own.gaps;
    columns.phase[p - first] = phase_[k] - phase_[j];
    columns.f1_phase[p - first] = f1_phase_[k] - f1_phase_[j];
    columns.weight[p - first] = own.weight;
  }
}

}  // namespace spinseek::cpu
