// The cascade on a GPU. Rungs are launched in turn, and each hands its runners on in any order.
#pragma once

#include "kernels/gpu/device/dialect.cl"

SS_NAMESPACE_BEGIN

#define SS_GROUP_RUNNERS (SS_GROUP / SS_LEGS)

// A group's staging of the walk: for each leg, as many visits and links as it has threads.
struct Stage {
  struct Visit visits[SS_GROUP];
  struct Link links[SS_GROUP];
};

// A thread owns one leg of one runner's walk. Threads of one leg read the same visits together.
SS_DEVICE struct Totals walk_leg(struct CascadeFrame frame, SS_GLOBAL const struct Rung* rung,
                                 SS_GLOBAL const struct Visit* visits,
                                 SS_GLOBAL const struct Link* links, struct Aim aim, bool orbits,
                                 SS_LOCAL struct Stage* stage) {
  const u32 leg = SS_THREAD / SS_GROUP_RUNNERS;
  const u32 length = rung->leg_visits;
  const u32 shift = rung->shift;
  visits += rung->first_visit + leg * length + SS_THREAD % SS_GROUP_RUNNERS;
  links += rung->first_links[leg] + SS_THREAD % SS_GROUP_RUNNERS;
  SS_LOCAL const struct Visit* own_visits = stage->visits + leg * SS_GROUP_RUNNERS;
  SS_LOCAL const struct Link* own_links = stage->links + leg * SS_GROUP_RUNNERS;

  struct Totals totals = {0, {0, 0, 0, 0, 0, 0, 0, 0}};
  struct Segment sums = empty_segment(shift);
  struct Segment before = empty_segment(0);
  for (u32 first = 0; first < length; first += SS_GROUP_RUNNERS) {
    stage->visits[SS_THREAD] = visits[first];
    stage->links[SS_THREAD] = *links;
    SS_BARRIER();
    SS_LOCAL const struct Link* link = own_links;
#pragma unroll 4
    for (u32 i = 0; i < SS_GROUP_RUNNERS; ++i) {
      const struct Visit visit = own_visits[i];
      sums = add_visit(sums, aim, visit, frame, orbits);
      if (visit.closes != 0) {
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

SS_DEVICE void hand_on(struct Runner runner, struct RungLaunch launch, SS_GLOBAL struct Runner* to,
                       SS_GLOBAL struct Tally* tally) {
  if (launch.next_room == 0) {
    const u32 place = SS_ATOMIC_ADD(&tally->finalist_count, 1U);
    if (place >= SS_MAX_FINALISTS) return;
    tally->finalists[place].address = runner.address;
    tally->finalists[place].score = runner.score;
  } else {
    const u32 place = SS_ATOMIC_ADD(&tally->runners[launch.rung + 1], 1U);
    if (place < launch.next_room) {
      to[place] = runner;
    } else {
      tally->crowded = 1;
    }
  }
}

// The first rung takes the cells that the sieve let in, and the last leaves finalists. A launch
// covers the runners from `first` on, of which there may be none.
SS_DEVICE void run_rung(SS_GLOBAL const struct ScreenSettings* job,
                        SS_GLOBAL const struct Template* templates, struct CascadeFrame frame,
                        SS_GLOBAL const struct Rung* rungs, struct RungLaunch launch,
                        SS_GLOBAL const struct Visit* visits, SS_GLOBAL const struct Link* links,
                        SS_GLOBAL const struct Runner* from, SS_GLOBAL struct Runner* to,
                        SS_GLOBAL struct Tally* tally, bool orbits, SS_LOCAL struct Stage* stage,
                        SS_LOCAL struct Totals* sums) {
  const u32 runners = min(tally->runners[launch.rung], launch.room);
  const u32 first = launch.first + SS_GROUP_ID * SS_GROUP_RUNNERS;
  if (first >= runners) return;
  const u32 lane = SS_THREAD % SS_GROUP_RUNNERS;
  const u32 number = min(first + lane, runners - 1);
  struct Runner runner = launch.rung == 0 ? new_runner(entrants_of(tally)[number]) : from[number];
  const struct Aim aim =
      take_aim(frame, job->grid, job->log2_cells, templates[runner.address.template_index], runner);
  SS_GLOBAL const struct Rung* rung = rungs + launch.rung;
  struct Totals totals = walk_leg(frame, rung, visits, links, aim, orbits, stage);

  for (u32 leg = 1; leg < SS_LEGS; ++leg) {
    if (SS_THREAD / SS_GROUP_RUNNERS == leg) sums[lane] = totals;
    SS_BARRIER();
    if (SS_THREAD == lane) {
      totals.score += sums[lane].score;
#pragma unroll
      for (u32 a = 0; a < SS_AXES; ++a) totals.gradient[a] += sums[lane].gradient[a];
    }
    SS_BARRIER();
  }
  if (SS_THREAD == lane && first + lane < runners) {
    // The runner is read again, and last, to leave its registers free until then.
    const struct Runner move = make_move(new_runner(runner.address), totals, rung);
    if (move.score >= rung->threshold) {
      runner = launch.rung == 0 ? new_runner(entrants_of(tally)[number]) : from[number];
      runner.score = move.score;
#pragma unroll
      for (u32 a = 0; a < SS_AXES; ++a) runner.offsets[a] += move.offsets[a];
      hand_on(runner, launch, to, tally);
    }
  }
  SS_BARRIER();  // without it, PoCL has all threads take the first one's branch above
}

#define SS_RUNG_KERNEL(name, orbits, together)                                                     \
  SS_KERNEL_OF(SS_GROUP, together)                                                                 \
  name(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL const struct Template* templates,     \
       struct CascadeFrame frame, SS_GLOBAL const struct Rung* rungs, struct RungLaunch launch,    \
       SS_GLOBAL const struct Visit* visits, SS_GLOBAL const struct Link* links,                   \
       SS_GLOBAL const struct Runner* from, SS_GLOBAL struct Runner* to,                           \
       SS_GLOBAL struct Tally* tally) {                                                            \
    SS_SHARED struct Stage stage;                                                                  \
    SS_SHARED struct Totals sums[SS_GROUP_RUNNERS];                                                \
    run_rung(job, templates, frame, rungs, launch, visits, links, from, to, tally, orbits, &stage, \
             sums);                                                                                \
  }

SS_RUNG_KERNEL(isolated_rung, false, 4)
SS_RUNG_KERNEL(binary_rung, true, 3)

// Readies the counts for the next bout.
SS_KERNEL_OF(SS_LONE_GROUP, 1)
end_bout(SS_GLOBAL struct Tally* tally, u32 room) {
  if (tally->runners[0] > room) tally->crowded = 1;
  tally->entrants += tally->runners[0];
  for (u32 rung = 0; rung < SS_MAX_RUNGS; ++rung) {
    tally->steps += tally->runners[rung];
    tally->runners[rung] = 0;
  }
}

SS_NAMESPACE_END
