#include "kernels/cpu/photon_table.h"

#include "kernels/cpu/emission_times.h"

namespace spinseek::cpu {

PhotonTable::PhotonTable(const Workload& workload, const Pairing& pairing)
    : workload_(&workload),
      pairing_(&pairing),
      emitted_(workload.photons.size() + kMaxLanes),
      lag_(emitted_.size()),
      phase_(emitted_.size()),
      f1_phase_(emitted_.size()),
      weight_(emitted_.size()) {
  for (std::size_t j = 0; j < workload.photons.size(); ++j) weight_[j] = workload.photons[j].weight;
  for (const PairTerms& terms : pairing.terms()) listed_.weight.push_back(terms.weight);
  for (auto* column : {&listed_.lag, &listed_.phase, &listed_.f1_phase, &listed_.weight}) {
    column->resize(pairing.terms().size() + kMaxLanes);
  }
}

void PhotonTable::move_to(u32 band, u32 template_index) {
  if (held_ == std::pair(band, template_index)) return;
  const Grid grid = workload_->grid(workload_->bands.at(band));
  const Template where = workload_->bands[band].templates[template_index];
  const std::vector<Photon>& photons = workload_->photons;
  emission_times(photons, where, emitted_.data());
  for (std::size_t j = 0; j < photons.size(); ++j) {
    const PhotonPhases phases = photon_phases(emitted_[j], weight_[j], grid);
    lag_[j] = phases.lag;
    phase_[j] = phases.phase;
    f1_phase_[j] = phases.f1_phase;
  }
  const auto indices = pairing_->indices();
  const auto terms = pairing_->terms();
  for (std::size_t p = 0; p < indices.size(); ++p) {
    const auto [j, k] = indices[p];
    listed_.lag[p] = lag_[k] - lag_[j] - terms[p].gaps;
    listed_.phase[p] = phase_[k] - phase_[j];
    listed_.f1_phase[p] = f1_phase_[k] - f1_phase_[j];
  }
  held_ = {band, template_index};
}

}  // namespace spinseek::cpu
