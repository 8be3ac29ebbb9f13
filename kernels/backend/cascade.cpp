#include "kernels/backend/cascade.h"

namespace spinseek {

CascadeCandidate run_stage(const Cascade& cascade, const Stage& stage, const Grid& grid,
                           u32 log2_cells, const Template& where,
                           const CascadeCandidate& candidate) {
  const Aim aim = take_aim(cascade.frame, grid, log2_cells, where, candidate);
  Totals totals{};
  Segment sums = empty_segment(stage.shift);
  Segment before{};
  const Link* link = &cascade.links[stage.first_links[0]];
  for (u32 i = 0; i < SS_LEGS * stage.leg_photons; ++i) {
    const StagePhoton& photon = cascade.stage_photons[stage.first_photon + i];
    sums = add_stage_photon(sums, aim, photon, cascade.frame, cascade.orbits);
    if (photon.closes == 0) continue;
    const Segment own = closed_segment(sums, stage.shift);
    totals = add_link(totals, own, before, *link++, cascade.orbits);
    before = own;
    sums = empty_segment(stage.shift);
  }
  return make_move(candidate, totals, &stage);
}

}  // namespace spinseek
