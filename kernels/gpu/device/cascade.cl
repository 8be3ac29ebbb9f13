// The cascade on a GPU, with one launch or more for each stage.
//
// A group owns SS_GROUP / SS_LEGS candidates, and a thread owns one leg of one candidate's photons.
// The photons and links lie stage by stage and leg by leg, and the group copies them through local
// memory a tile at a time. A stage reads its candidates from one array, and appends those that pass
// to another, in any order.
#pragma once

#include "kernels/gpu/device/dialect.cl"

SS_NAMESPACE_BEGIN

#define SS_GROUP_CANDIDATES (SS_GROUP / SS_LEGS)

// A tile in local memory. For each leg, it has as many photons and links as the leg has threads.
struct PhotonTile {
  struct StagePhoton stage_photons[SS_GROUP];
  struct Link links[SS_GROUP];
};

// Sums one leg for one candidate. The threads of a leg all read the same photon at once.
SS_DEVICE struct Totals walk_leg(struct CascadeFrame frame, SS_GLOBAL const struct Stage* stage,
                                 SS_GLOBAL const struct StagePhoton* stage_photons,
                                 SS_GLOBAL const struct Link* links, struct Aim aim, bool orbits,
                                 SS_LOCAL struct PhotonTile* tile) {
  const u32 leg = SS_THREAD / SS_GROUP_CANDIDATES;
  const u32 length = stage->leg_photons;
  const u32 shift = stage->shift;
  stage_photons += stage->first_photon + leg * length + SS_THREAD % SS_GROUP_CANDIDATES;
  links += stage->first_links[leg] + SS_THREAD % SS_GROUP_CANDIDATES;
  SS_LOCAL const struct StagePhoton* own_photons = tile->stage_photons + leg * SS_GROUP_CANDIDATES;
  SS_LOCAL const struct Link* own_links = tile->links + leg * SS_GROUP_CANDIDATES;

  struct Totals totals = {0, {0, 0, 0, 0, 0, 0, 0, 0}};
  struct Segment sums = empty_segment(shift);
  struct Segment before = empty_segment(0);
  for (u32 first = 0; first < length; first += SS_GROUP_CANDIDATES) {
    tile->stage_photons[SS_THREAD] = stage_photons[first];
    tile->links[SS_THREAD] = *links;
    SS_BARRIER();
    SS_LOCAL const struct Link* link = own_links;
#pragma unroll 4
    for (u32 i = 0; i < SS_GROUP_CANDIDATES; ++i) {
      const struct StagePhoton photon = own_photons[i];
      sums = add_stage_photon(sums, aim, photon, frame, orbits);
      if (photon.closes != 0) {
        const struct Segment own = closed_segment(sums, shift);
        totals = add_link(totals, own, before, *link++, orbits);
        before = own;
        sums = empty_segment(shift);
      }
    }
    links += link - own_links;
    SS_BARRIER();
  }
  return totals;
}

SS_DEVICE void hand_on(struct CascadeCandidate candidate, struct StageLaunch launch,
                       SS_GLOBAL struct CascadeCandidate* to, SS_GLOBAL struct Tally* tally) {
  if (launch.next_room == 0) {
    const u32 place = SS_ATOMIC_ADD(&tally->passed_count, 1U);
    if (place >= SS_MAX_PASSED_CELLS) return;
    tally->passed_cells[place].address = candidate.address;
    tally->passed_cells[place].score = candidate.score;
  } else {
    const u32 place = SS_ATOMIC_ADD(&tally->candidates[launch.stage + 1], 1U);
    if (place < launch.next_room) {
      to[place] = candidate;
    } else {
      tally->crowded = 1;
    }
  }
}

// The first stage takes the cells that the sieve let in, and the last writes those that pass to the
// tally. A launch covers the candidates from `first` on, of which there may be none.
SS_DEVICE void run_group_stage(
    SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const struct Template* templates,
    struct CascadeFrame frame, SS_GLOBAL const struct Stage* stages, struct StageLaunch launch,
    SS_GLOBAL const struct StagePhoton* stage_photons, SS_GLOBAL const struct Link* links,
    SS_GLOBAL const struct CascadeCandidate* from, SS_GLOBAL struct CascadeCandidate* to,
    SS_GLOBAL struct Tally* tally, bool orbits, SS_LOCAL struct PhotonTile* tile,
    SS_LOCAL struct Totals* sums) {
  const u32 candidates = min(tally->candidates[launch.stage], launch.room);
  const u32 first = launch.first + SS_GROUP_ID * SS_GROUP_CANDIDATES;
  if (first >= candidates) return;
  const u32 lane = SS_THREAD % SS_GROUP_CANDIDATES;
  const u32 number = min(first + lane, candidates - 1);
  struct CascadeCandidate candidate =
      launch.stage == 0 ? new_candidate(entered_cells(tally)[number]) : from[number];
  const struct Aim aim = take_aim(frame, job->grid, job->log2_cells,
                                  templates[candidate.address.template_index], candidate);
  SS_GLOBAL const struct Stage* stage = stages + launch.stage;
  struct Totals totals = walk_leg(frame, stage, stage_photons, links, aim, orbits, tile);

  for (u32 leg = 1; leg < SS_LEGS; ++leg) {
    if (SS_THREAD / SS_GROUP_CANDIDATES == leg) sums[lane] = totals;
    SS_BARRIER();
    if (SS_THREAD == lane) {
      totals.score += sums[lane].score;
#pragma unroll
      for (u32 a = 0; a < SS_AXES; ++a) totals.gradient[a] += sums[lane].gradient[a];
    }
    SS_BARRIER();
  }
  if (SS_THREAD == lane && first + lane < candidates) {
    // The candidate is read again here, to leave its registers free until now.
    const struct CascadeCandidate move = make_move(new_candidate(candidate.address), totals, stage);
    if (move.score >= stage->threshold) {
      candidate = launch.stage == 0 ? new_candidate(entered_cells(tally)[number]) : from[number];
      candidate.score = move.score;
#pragma unroll
      for (u32 a = 0; a < SS_AXES; ++a) candidate.offsets[a] += move.offsets[a];
      hand_on(candidate, launch, to, tally);
    }
  }
  SS_BARRIER();  // without it, PoCL has all threads take the first one's branch above
}

#define SS_STAGE_KERNEL(name, orbits, together)                                                    \
  SS_KERNEL_OF(SS_GROUP, together)                                                                 \
  name(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const struct Template* templates,     \
       struct CascadeFrame frame, SS_GLOBAL const struct Stage* stages, struct StageLaunch launch, \
       SS_GLOBAL const struct StagePhoton* stage_photons, SS_GLOBAL const struct Link* links,      \
       SS_GLOBAL const struct CascadeCandidate* from, SS_GLOBAL struct CascadeCandidate* to,       \
       SS_GLOBAL struct Tally* tally) {                                                            \
    SS_SHARED struct PhotonTile tile;                                                              \
    SS_SHARED struct Totals sums[SS_GROUP_CANDIDATES];                                             \
    run_group_stage(job, templates, frame, stages, launch, stage_photons, links, from, to, tally,  \
                    orbits, &tile, sums);                                                          \
  }

SS_STAGE_KERNEL(isolated_stage, false, 4)
SS_STAGE_KERNEL(binary_stage, true, 3)

// A single thread clears the counts for the next cascade batch.
SS_KERNEL_OF(SS_LONE_GROUP, 1)
end_cascade_batch(SS_GLOBAL struct Tally* tally, u32 room) {
  if (tally->candidates[0] > room) tally->crowded = 1;
  tally->entered += tally->candidates[0];
  for (u32 stage = 0; stage < SS_MAX_STAGES; ++stage) {
    tally->steps += tally->candidates[stage];
    tally->candidates[stage] = 0;
  }
}

SS_NAMESPACE_END
