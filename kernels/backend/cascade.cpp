#include "kernels/backend/cascade.h"

namespace spinseek {

DesignMatrix::DesignMatrix(const Cascade& cascade, const Grid& grid, u32 log2_cells,
                           const Template& where)
    : cascade_(cascade), grid_(grid), log2_cells_(log2_cells), where_(where) {
  const u32 axes = cascade.design.axes;
  rows_.reserve(cascade.photons.size());
  for (std::size_t j = 0; j < cascade.photons.size(); ++j) {
    rows_.push_back(design_row(cascade.photons[j], &cascade.tables[j * axes], 0, where, grid,
                               &cascade.design, axes));
  }
}

std::vector<Slopes> DesignMatrix::slopes(const Stage& stage) const {
  std::vector<Slopes> all;
  for (const StagePhoton& photon : cascade_.photons_of(stage)) {
    if (photon.next == SS_SEGMENT_GOES_ON) continue;
    all.push_back(
        link_slopes(&cascade_.links[photon.link], where_, &cascade_.design, cascade_.design.axes));
  }
  return all;
}

CascadeCandidate DesignMatrix::run_stage(const Stage& stage,
                                         const CascadeCandidate& candidate) const {
  const u32 axes = cascade_.design.axes;
  const u32 tilting = stage.tilted != 0 ? axes : 0;
  const std::array<Packed, SS_PHASORS>& phasors = phasor_table();
  const std::vector<Slopes> all_slopes = slopes(stage);
  const Slopes* link = all_slopes.data();
  Walker walker = start(candidate, stage);
  for (const StagePhoton& photon : cascade_.photons_of(stage)) {
    DesignRow own = row(photon);
    own.phases.weight = photon.weight;
    add_photon(&walker, &own, phasors[phasor_number(&walker, &own, axes)], tilting);
    if (photon.next == SS_SEGMENT_GOES_ON) continue;
    close_segment(&walker, link++, photon.next, stage.shift, axes, tilting, stage.tilted);
  }
  return make_move(candidate, &walker.totals, &stage, axes);
}

const std::array<Packed, SS_PHASORS>& phasor_table() {
  static const auto table = [] {
    std::array<Packed, SS_PHASORS> all{};
    for (u32 number = 0; number < SS_PHASORS; ++number) all[number] = table_phasor(number);
    return all;
  }();
  return table;
}

}  // namespace spinseek
