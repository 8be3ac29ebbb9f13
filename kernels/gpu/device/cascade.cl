// The cascade on a GPU, with one launch or more for each stage.
//
// Candidates lie in slots, one for each template of a cascade batch, and a group takes some from
// one slot. Its threads are dealt to the legs of the stage's photons, and each owns a few
// candidates on one leg. The group works out the template's rows a tile at a time, a row to a
// thread, and all threads of a leg then read the same row at once. A stage reads its candidates
// from one array, and appends those that pass to another, in any order.
#pragma once

#include "kernels/gpu/device/dialect.cl"

SS_NAMESPACE_BEGIN

// What a kernel is compiled for.
struct StageForm {
  u32 axes;
  u32 tilting;
  u32 each;  // the candidates of a thread
};

// A tile holds quads of words, each for all its photons in turn: the phases, the columns, and then
// the slopes. The weight's upper half says what comes next.
#define SS_TILE_QUADS(axes) (SS_GROUP * (1 + (axes) / 2))

SS_DEVICE void put_quads(SS_LOCAL uint4* quads, const u32* words, u32 count) {
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; a += 4) {
    if (a < count)
      quads[a / 4 * SS_GROUP] = SS_UINT4(words[a], words[a + 1], words[a + 2], words[a + 3]);
  }
}

SS_DEVICE void get_quads(SS_LOCAL const uint4* quads, u32* words, u32 count) {
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; a += 4) {
    if (a >= count) continue;
    const uint4 quad = quads[a / 4 * SS_GROUP];
    words[a] = quad.x;
    words[a + 1] = quad.y;
    words[a + 2] = quad.z;
    words[a + 3] = quad.w;
  }
}

// `place` is the thread's own in the tile.
SS_DEVICE void fill_tile(struct StagePhoton photon, SS_GLOBAL const struct Photon* photons,
                         SS_GLOBAL const i32* tables, SS_GLOBAL const struct Link* links,
                         SS_GLOBAL const struct Template* where, struct Grid grid,
                         SS_GLOBAL const struct StageDesign* design, u32 axes,
                         SS_LOCAL uint4* place) {
  const struct DesignRow row = design_row(photons[photon.photon], tables + photon.photon * axes,
                                          photon.weight, *where, grid, design, axes);
  place[0] = SS_UINT4(row.phases.lag, row.phases.phase, row.phases.f1_phase,
                      row.phases.weight | photon.next << 16);
  put_quads(place + SS_GROUP, row.columns, axes);
  if (photon.next == SS_SEGMENT_GOES_ON) return;
  const struct Slopes slopes = link_slopes(links + photon.link, *where, design, axes);
  put_quads(place + SS_GROUP * (1 + axes / 4), (const u32*)slopes.along, axes);
}

SS_DEVICE void walk_tile(struct Walker* walkers, SS_LOCAL const uint4* place, u32 length,
                         SS_LOCAL const Packed* phasors, struct StageForm form, u32 moved,
                         u32 shift, u32 tilted) {
#pragma unroll 2
  for (u32 i = 0; i < length; ++i) {
    const uint4 head = place[i];
    struct DesignRow row = {{head.x, head.y, head.z, head.w & 0xffffU}, {0}};
    get_quads(place + i + SS_GROUP, row.columns, max(moved, form.tilting));
    SS_UNROLLED for (u32 r = 0; r < SS_MOST_WALKERS; ++r) {
      if (r >= form.each) continue;
      add_photon(&walkers[r], &row, phasors[phasor_number(&walkers[r], &row, moved)], form.tilting);
    }
    if (head.w <= 0xffffU) continue;
    struct Slopes slopes;
    get_quads(place + i + SS_GROUP * (1 + form.axes / 4), (u32*)slopes.along, form.axes);
    SS_UNROLLED for (u32 r = 0; r < SS_MOST_WALKERS; ++r) {
      if (r >= form.each) continue;
      close_segment(&walkers[r], &slopes, head.w >> 16, shift, form.axes, form.tilting, tilted);
    }
  }
}

// A stored candidate is its address and then its offsets, of which one that has just entered has
// none.
SS_DEVICE struct CascadeCandidate load_candidate(SS_GLOBAL const u32* all, u32 number, u32 axes) {
  SS_GLOBAL const u32* words = all + number * (SS_ADDRESS_WORDS + axes);
  const struct CellAddress address = {words[0], words[1], words[2]};
  struct CascadeCandidate candidate = new_candidate(address);
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
    if (a < axes) candidate.offsets[a] = (i32)words[SS_ADDRESS_WORDS + a];
  }
  return candidate;
}

SS_DEVICE void hand_on(struct CascadeCandidate candidate, u32 axes, struct StageLaunch launch,
                       u32 slot, SS_GLOBAL u32* to, SS_GLOBAL struct Tally* tally) {
  if (launch.next_room == 0) {
    const u32 place = SS_ATOMIC_ADD(&tally->passed_count, 1U);
    if (place >= SS_MAX_PASSED_CELLS) return;
    tally->passed_cells[place].address = candidate.address;
    tally->passed_cells[place].score = candidate.score;
    return;
  }
  const u32 place = SS_ATOMIC_ADD(slot_count(tally, slot, launch.stage + 1), 1U);
  if (place >= launch.next_room) {
    tally->crowded = 1;
    return;
  }
  to += (slot * launch.next_room + place) * (SS_ADDRESS_WORDS + axes);
  *(SS_GLOBAL struct CellAddress*)to = candidate.address;
  SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
    if (a < axes) to[SS_ADDRESS_WORDS + a] = (u32)candidate.offsets[a];
  }
}

// Adds up the totals that a candidate's threads have left in the tile.
SS_DEVICE struct Totals sum_legs(SS_LOCAL const uint4* tile, u32 lanes, u32 axes) {
  struct Totals totals = {0, {0}};
  for (u32 thread = SS_THREAD; thread < SS_GROUP; thread += lanes) {
    u32 gradient[SS_MAX_AXES];
    get_quads(tile + thread + SS_GROUP, gradient, axes);
    totals.score += (i32)tile[thread].x;
    SS_UNROLLED for (u32 a = 0; a < SS_MAX_AXES; ++a) {
      if (a < axes) totals.gradient[a] += (i32)gradient[a];
    }
  }
  return totals;
}

// The first stage takes the cells that the sieve let in, and the last writes those that pass to the
// tally. Groups are numbered by their place in a slot, and then by slot, and many find no
// candidate.
SS_DEVICE void run_group_stage(
    SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const struct Template* templates,
    SS_GLOBAL const struct StageDesign* design, SS_GLOBAL const struct Stage* stages,
    struct StageLaunch launch, SS_GLOBAL const struct Photon* photons, SS_GLOBAL const i32* tables,
    SS_GLOBAL const struct StagePhoton* stage_photons, SS_GLOBAL const struct Link* links,
    SS_GLOBAL const u32* from, SS_GLOBAL u32* to, SS_GLOBAL struct Tally* tally,
    struct StageForm form, SS_LOCAL uint4* tile, SS_LOCAL Packed* phasors) {
  u32 lanes = SS_GROUP / launch.legs;
  const u32 slot = (launch.first_group + SS_GROUP_ID) % job->entry_slots;
  const u32 first = (launch.first_group + SS_GROUP_ID) / job->entry_slots * lanes * form.each;
  const u32 count = min(*slot_count(tally, slot, launch.stage), launch.room);
  if (first >= count) return;
  const u32 stored_axes = launch.stage == 0 ? 0 : form.axes;
  if (launch.stage == 0) from = (SS_GLOBAL const u32*)entered_cells(job, tally);
  from += slot * launch.room * (SS_ADDRESS_WORDS + stored_axes);
  SS_GLOBAL const struct Template* where = templates + from[0];
  SS_GLOBAL const struct Stage* stage = stages + launch.stage;
  // A slot's last group may have few candidates, and then spreads its threads over more legs.
  u32 legs = launch.legs;
  for (; legs < stage->legs && 2 * (count - first) <= lanes * form.each; legs *= 2) lanes /= 2;
  const u32 shift = stage->shift;
  const u32 tilted = stage->tilted;
  const u32 lane = SS_THREAD & (lanes - 1);
  const u32 own_first = first + lane * form.each;

  for (u32 i = SS_THREAD; i < SS_PHASORS; i += SS_GROUP) phasors[i] = table_phasor(i);
  struct Walker walkers[SS_MOST_WALKERS];
  SS_UNROLLED for (u32 r = 0; r < SS_MOST_WALKERS; ++r) {
    if (r >= form.each) continue;
    walkers[r] = start_walker(load_candidate(from, min(own_first + r, count - 1), stored_axes),
                              job->grid, job->log2_cells, design->frequency_shift, shift);
  }

  const u32 length = stage->photons / legs;
  const u32 end = stage->first_photon + (SS_THREAD / lanes + 1) * length + lane;
  SS_LOCAL const uint4* leg = tile + (SS_THREAD - lane);
  for (u32 next = end - length; next < end; next += lanes) {
    fill_tile(stage_photons[next], photons, tables, links, where, job->grid, design, form.axes,
              tile + SS_THREAD);
    SS_BARRIER();
    if (own_first < count && launch.stage == 0) {
      walk_tile(walkers, leg, lanes, phasors, form, SS_FIRST_MOVED(form.axes), shift, tilted);
    } else if (own_first < count) {
      walk_tile(walkers, leg, lanes, phasors, form, form.axes, shift, tilted);
    }
    SS_BARRIER();
  }

  // The walkers' totals move up in turn, so that this can be a loop.
  SS_ROLLED for (u32 r = 0; r < form.each; ++r) {
    tile[SS_THREAD] = SS_UINT4((u32)walkers[0].totals.score, 0, 0, 0);
    put_quads(tile + SS_THREAD + SS_GROUP, (const u32*)walkers[0].totals.gradient, form.axes);
    SS_UNROLLED for (u32 next = 1; next < SS_MOST_WALKERS; ++next) {
      if (next < form.each) walkers[next - 1].totals = walkers[next].totals;
    }
    SS_BARRIER();
    if (SS_THREAD == lane && own_first + r < count) {
      const struct Totals totals = sum_legs(tile, lanes, form.axes);
      const struct CascadeCandidate moved =
          make_move(load_candidate(from, own_first + r, stored_axes), &totals, stage, form.axes);
      if (moved.score >= stage->threshold) hand_on(moved, form.axes, launch, slot, to, tally);
    }
    SS_BARRIER();
  }
}

#define SS_STAGE_KERNEL(name, axes, tilting, each, together)                                       \
  SS_KERNEL_OF(SS_GROUP, together)                                                                 \
  name(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const struct Template* templates,     \
       SS_GLOBAL const struct StageDesign* design, SS_GLOBAL const struct Stage* stages,           \
       struct StageLaunch launch, SS_GLOBAL const struct Photon* photons,                          \
       SS_GLOBAL const i32* tables, SS_GLOBAL const struct StagePhoton* stage_photons,             \
       SS_GLOBAL const struct Link* links, SS_GLOBAL const u32* from, SS_GLOBAL u32* to,           \
       SS_GLOBAL struct Tally* tally) {                                                            \
    SS_SHARED uint4 tile[SS_TILE_QUADS(axes)];                                                     \
    SS_SHARED Packed phasors[SS_PHASORS];                                                          \
    const struct StageForm form = {axes, tilting, each};                                           \
    run_group_stage(job, templates, design, stages, launch, photons, tables, stage_photons, links, \
                    from, to, tally, form, tile, phasors);                                         \
  }

SS_STAGE_FORMS(SS_STAGE_KERNEL)

// A single group clears the counts for the next cascade batch.
SS_KERNEL end_cascade_batch(SS_GLOBAL const struct ScreenSettings* job,
                            SS_GLOBAL struct Tally* tally) {
  SS_SHARED i64 scratch[SS_GROUP];
  i64 entered = 0;
  for (u32 slot = SS_THREAD; slot < job->entry_slots; slot += SS_GROUP) {
    entered += *slot_count(tally, slot, 0);
    for (u32 stage = 0; stage < SS_MAX_STAGES && *slot_count(tally, slot, stage) != 0; ++stage) {
      *slot_count(tally, slot, stage) = 0;
    }
  }
  entered = group_sum(entered, scratch);
  if (SS_THREAD == 0) tally->entered += entered;
}

SS_NAMESPACE_END
