#include "kernels/gpu/device_cascade.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace spinseek::gpu {
namespace {

constexpr u32 kLeastSlotRoom = 256;
constexpr u32 kMostSlots = 1U << 15;
// So many groups to a multiprocessor keep it busy to the end of a launch.
constexpr u32 kGroupsToFill = 8;
// With more, the threads of a warp read different rows.
constexpr u32 kMostLaunchLegs = 8;

struct Form {
  Kernel kernel;
  u32 axes;
  u32 tilting;
  u32 each;
};

Form form_for(const StageDesign& design, const Stage& stage) {
#define SS_FORM(name, axes, tilting, each, together) Form{Kernel::name, axes, tilting, each},
  constexpr std::array kForms{SS_STAGE_FORMS(SS_FORM)};
#undef SS_FORM
  return *std::ranges::find_if(kForms, [&](const Form& form) {
    return form.axes == design.axes && (form.tilting != 0) == (stage.tilted != 0);
  });
}

// A slot has room for twice the cells that are expected to enter. The first stage may drop hardly
// any of them, and each later one drops about half. Those of a bright pulsar pass all stages.
u32 room_on(u32 stage, const CascadeBatch& batch) {
  const u32 least = std::max(kLeastSlotRoom / 2, kLeastStageRoom / batch.slots);
  return std::max(batch.room >> (stage + 1) / 3, std::min(batch.room, least));
}

// Rounds up to three significant bits, so that few distinct launches have to be recorded.
u32 rounded_up(double wanted, u32 least, u32 most) {
  const auto size = static_cast<u32>(std::clamp<double>(std::ceil(wanted), least, most));
  const u32 step = std::max(std::bit_floor(size) / 4, 1U);
  return std::min((size + step - 1) / step * step, most);
}

}  // namespace

// All the cells that enter have room in the first array of candidates, and half in the second.
EntryRoom entry_room(const Workload& workload, u64 bytes) {
  if (!workload.cascade) return {};
  const u64 each = sizeof(u32) * (5 * SS_ADDRESS_WORDS + 3 * workload.cascade->design.axes) / 2;
  double useful = 0;
  for (const Band& band : workload.bands) {
    const double of_template = static_cast<double>(band.f1_count) * workload.cells();
    useful =
        std::max(useful, band.templates.size() * std::max<double>(of_template, kLeastSlotRoom));
  }
  const u32 cells =
      std::max(static_cast<u32>(std::min(static_cast<u64>(std::min(useful, 0x1p32)), bytes / each)),
               2 * kLeastStageRoom);
  return {std::min(cells / kLeastSlotRoom, kMostSlots), cells};
}

DeviceCascade::DeviceCascade(Resident& resident)
    : resident_(resident),
      cascade_(*resident.workload.cascade),
      design_(resident.upload<StageDesign>({&cascade_.design, 1})),
      photons_(resident.upload<Photon>(cascade_.photons)),
      tables_(resident.upload<i32>(cascade_.tables)),
      stages_(resident.upload<Stage>(cascade_.stages)),
      stage_photons_(resident.upload<StagePhoton>(cascade_.stage_photons)),
      links_(resident.upload<Link>(cascade_.links)) {
  const u64 words = u64{resident.entry_room.cells} * (SS_ADDRESS_WORDS + cascade_.design.axes);
  candidates_ = {resident.allocate<u32>(words), resident.allocate<u32>(words / 2)};
}

CascadeBatch DeviceCascade::batch_for(const ScreenJob& job) const {
  const EntryRoom& all = resident_.entry_room;
  const double per_trial = 2 * std::max(job.entries_per_trial, 1e-3);
  CascadeBatch batch;
  batch.f1_count =
      static_cast<u32>(std::clamp<double>(all.cells / per_trial, 1, job.batch.f1_count));
  batch.room =
      rounded_up(per_trial * batch.f1_count + kLeastSlotRoom / 2.0, kLeastSlotRoom, all.cells);
  batch.slots = rounded_up(job.batch.templates, 1, std::min(all.slots, all.cells / batch.room));
  batch.room = std::max(batch.room, kLeastStageRoom / batch.slots);
  // No stage takes over about half of a trial's time.
  batch.launch_candidates = std::bit_ceil(
      static_cast<u32>(std::clamp<double>(per_trial * job.launch_trials, 1, all.cells)));
  return batch;
}

// With fewer legs a group has more candidates to share its rows, but there are fewer groups.
void DeviceCascade::enqueue_stage(u32 number, const CascadeBatch& batch) {
  Device& device = resident_.device;
  const Stage& stage = cascade_.stages[number];
  const Form form = form_for(cascade_.design, stage);
  const bool last = number + 1 == cascade_.stages.size();
  StageLaunch launch{number, 1, 0, room_on(number, batch), last ? 0 : room_on(number + 1, batch)};

  const u32 to_fill = kGroupsToFill * device.traits().multiprocessors;
  const u32 likely = batch.room >> std::max(number, 1U);  // in a slot
  const u32 at_once = std::min(likely * batch.slots, batch.launch_candidates);
  u32 in_group = device.group_size(form.kernel) * form.each;
  for (; launch.legs < std::min(stage.legs, kMostLaunchLegs) &&
         in_group > std::min(likely / 2, at_once / to_fill);
       in_group /= 2) {
    launch.legs *= 2;
  }

  const u32 groups = (launch.room + in_group - 1) / in_group * batch.slots;
  const u32 most = std::max(batch.launch_candidates / std::clamp(likely, 1U, in_group), to_fill);
  for (; launch.first_group < groups; launch.first_group += most) {
    device.run(form.kernel, std::min(most, groups - launch.first_group), resident_.settings,
               resident_.templates, design_, stages_, launch, photons_, tables_, stage_photons_,
               links_, candidates_[(number + 1) % 2], candidates_[number % 2], resident_.tally);
  }
}

void DeviceCascade::enqueue(const CascadeBatch& batch) {
  Device& device = resident_.device;
  constexpr u32 kNoSubBatch = ~0U;
  device.replay({kNoSubBatch, batch.slots, batch.room, batch.launch_candidates}, [&] {
    for (u32 number = 0; number < cascade_.stages.size(); ++number) enqueue_stage(number, batch);
    device.run(Kernel::end_cascade_batch, 1, resident_.settings, resident_.tally);
  });
}

}  // namespace spinseek::gpu
