#include "kernels/gpu/cascade_stage.h"

#include <algorithm>
#include <bit>

namespace spinseek::gpu {
namespace {

// A bout has room for twice its expected entrants, and each rung drops about half. Those of a
// bright pulsar pass them all.
u32 room_on(u32 rung, u32 for_entrants) {
  return std::max(for_entrants >> (rung + 2) / 3, std::min(for_entrants, kMaxFinalists));
}

u32 power_of_two(double wanted, u32 least, u32 most) {
  return std::bit_ceil(static_cast<u32>(std::clamp<double>(wanted, least, most)));
}

}  // namespace

CascadeStage::CascadeStage(Resident& resident)
    : resident_(resident),
      cascade_(*resident.workload.cascade),
      rungs_(resident.upload<Rung>(cascade_.rungs)),
      visits_(resident.upload<Visit>(cascade_.visits)),
      links_(resident.upload<Link>(cascade_.links)) {
  for (auto& buffer : runners_)
    buffer = resident.allocate<Runner>(room_on(1, resident.entrant_room));
}

Bout CascadeStage::bout_for(const ScreenJob& job) const {
  const u32 most = resident_.entrant_room;
  const double room_per_trial = 2 * std::max(job.entrants_per_trial, 1e-3);
  const auto all_trials = static_cast<double>(job.batch.trials());
  // Few values mean few replays.
  const auto trials = static_cast<u32>(std::clamp(most / room_per_trial, 1.0, all_trials));
  const u32 to_fill = resident_.device.traits().multiprocessors * SS_FULL_GROUP / SS_LEGS;
  // No rung takes over about half of a trial's time.
  const double launch_runners = 2 * job.launch_trials * job.entrants_per_trial;
  return {trials, power_of_two(trials * room_per_trial, kLeastRunners, most),
          power_of_two(launch_runners, to_fill, std::max(most, to_fill))};
}

void CascadeStage::enqueue(const Bout& bout) {
  Device& device = resident_.device;
  const Kernel kernel = cascade_.orbits ? Kernel::binary_rung : Kernel::isolated_rung;
  const auto rungs = static_cast<u32>(cascade_.rungs.size());
  constexpr u32 kNoRound = ~0U;
  device.replay({kNoRound, bout.room, bout.launch_runners}, [&] {
    for (u32 rung = 0; rung < rungs; ++rung) {
      RungLaunch launch{rung, 0, room_on(rung, bout.room),
                        rung + 1 < rungs ? room_on(rung + 1, bout.room) : 0};
      for (; launch.first < launch.room; launch.first += bout.launch_runners) {
        device.run_over(kernel, u64{std::min(bout.launch_runners, launch.room)} * SS_LEGS,
                        resident_.settings, resident_.templates, cascade_.frame, rungs_, launch,
                        visits_, links_, runners_[(rung + 1) % 2], runners_[rung % 2],
                        resident_.tally);
      }
    }
    device.run(Kernel::end_bout, 1, resident_.tally, bout.room);
  });
}

}  // namespace spinseek::gpu
