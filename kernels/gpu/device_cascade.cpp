#include "kernels/gpu/device_cascade.h"

#include <algorithm>
#include <bit>

namespace spinseek::gpu {
namespace {

// The first stage has room for twice the cells that are expected to enter, and each stage drops
// about half of its candidates. Those of a bright pulsar pass all stages.
u32 room_on(u32 stage, u32 for_entries) {
  return std::max(for_entries >> (stage + 2) / 3, std::min(for_entries, kMaxPassedCells));
}

u32 power_of_two(double wanted, u32 least, u32 most) {
  return std::bit_ceil(static_cast<u32>(std::clamp<double>(wanted, least, most)));
}

}  // namespace

DeviceCascade::DeviceCascade(Resident& resident)
    : resident_(resident),
      cascade_(*resident.workload.cascade),
      stages_(resident.upload<Stage>(cascade_.stages)),
      stage_photons_(resident.upload<StagePhoton>(cascade_.stage_photons)),
      links_(resident.upload<Link>(cascade_.links)) {
  for (auto& buffer : candidates_)
    buffer = resident.allocate<CascadeCandidate>(room_on(1, resident.entry_room));
}

CascadeBatch DeviceCascade::batch_for(const ScreenJob& job) const {
  const u32 most = resident_.entry_room;
  const double room_per_trial = 2 * std::max(job.entries_per_trial, 1e-3);
  const auto all_trials = static_cast<double>(job.batch.trials());
  // The sizes are rounded to powers of two, so that few distinct launches have to be recorded.
  const auto trials = static_cast<u32>(std::clamp(most / room_per_trial, 1.0, all_trials));
  const u32 to_fill = resident_.device.traits().multiprocessors * SS_FULL_GROUP / SS_LEGS;
  // No stage takes over about half of a trial's time.
  const double launch_candidates = 2 * job.launch_trials * job.entries_per_trial;
  return {trials, power_of_two(trials * room_per_trial, kLeastStageRoom, most),
          power_of_two(launch_candidates, to_fill, std::max(most, to_fill))};
}

void DeviceCascade::enqueue(const CascadeBatch& cascade_batch) {
  Device& device = resident_.device;
  const Kernel kernel = cascade_.orbits ? Kernel::binary_stage : Kernel::isolated_stage;
  const auto stages = static_cast<u32>(cascade_.stages.size());
  constexpr u32 kNoSubBatch = ~0U;
  device.replay({kNoSubBatch, cascade_batch.room, cascade_batch.launch_candidates}, [&] {
    for (u32 stage = 0; stage < stages; ++stage) {
      StageLaunch launch{stage, 0, room_on(stage, cascade_batch.room),
                         stage + 1 < stages ? room_on(stage + 1, cascade_batch.room) : 0};
      for (; launch.first < launch.room; launch.first += cascade_batch.launch_candidates) {
        device.run_over(kernel,
                        u64{std::min(cascade_batch.launch_candidates, launch.room)} * SS_LEGS,
                        resident_.settings, resident_.templates, cascade_.frame, stages_, launch,
                        stage_photons_, links_, candidates_[(stage + 1) % 2],
                        candidates_[stage % 2], resident_.tally);
      }
    }
    device.run(Kernel::end_cascade_batch, 1, resident_.tally, cascade_batch.room);
  });
}

}  // namespace spinseek::gpu
