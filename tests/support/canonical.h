// The canonical score on the host, by the plainest loop: what every back end must reproduce.
#pragma once

#include <vector>

#include "kernels/backend/pairing.h"
#include "kernels/backend/workload.h"

namespace spinseek {

inline Score canonical_score(const Workload& workload, const Pairing& pairing, const Band& band,
                             CellAddress address) {
  const Template where = band.templates[address.template_index];
  const i32 offset = cell_offset(address.cell, workload.log2_cells);
  std::vector<CellPhases> phases;
  phases.reserve(workload.photons.size());
  for (const Photon& photon : workload.photons) {
    phases.push_back(cell_phases(emission_time(photon, where), photon.weight, workload.grid(band),
                                 where.f2, address.f1_index, offset));
  }
  Score total{};
  const auto add = [&](std::size_t j, std::size_t k, PairTerms terms) {
    const Score term = pair_score(phases[j], phases[k], terms, offset, workload.log2_cells);
    total.binned += term.binned;
    total.unbinned += term.unbinned;
  };
  for (std::size_t p = 0; p < pairing.terms().size(); ++p) {
    const auto [j, k] = pairing.indices()[p];
    add(j, k,
        tap_terms(pairing.terms()[p], phases[j].lag, phases[k].lag, workload.log2_cells,
                  workload.taps, p));
  }
  for (std::size_t j = 0; j < phases.size() && !pairing.listed(); ++j) {
    for (std::size_t k = j + 1; k <= j + pairing.partners(j); ++k) {
      add(j, k, untapered(phases[j].weight, phases[k].weight));
    }
  }
  return workload.with_gain(total, address.cell);
}

}  // namespace spinseek
