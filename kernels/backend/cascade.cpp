#include "kernels/backend/cascade.h"

namespace spinseek {

Runner climb_rung(const Cascade& cascade, const Rung& rung, const Grid& grid, u32 log2_cells,
                  const Template& where, const Runner& runner) {
  const Aim aim = take_aim(cascade.frame, grid, log2_cells, where, runner);
  Totals totals{};
  Segment sums = empty_segment(rung.shift);
  Segment before{};
  const Link* link = &cascade.links[rung.first_links[0]];
  for (u32 i = 0; i < SS_LEGS * rung.leg_visits; ++i) {
    const Visit& visit = cascade.visits[rung.first_visit + i];
    sums = add_visit(sums, aim, visit, cascade.frame, cascade.orbits);
    if (visit.closes == 0) continue;
    const Segment own = closed_segment(sums, rung.shift);
    totals = add_link(totals, own, before, *link++, cascade.orbits);
    before = own;
    sums = empty_segment(rung.shift);
  }
  return make_move(runner, totals, &rung);
}

}  // namespace spinseek
