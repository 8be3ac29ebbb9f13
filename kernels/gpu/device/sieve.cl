// The end of every screen: the few cells that pass a cheap gate are tried against their buckets.
#pragma once

#include "kernels/gpu/device/dialect.cl"

SS_NAMESPACE_BEGIN

SS_DEVICE float template_margin(SS_GLOBAL const struct ScreenSettings* job, float l1_norm) {
  return job->margin + job->margin_per_norm * l1_norm;
}

SS_DEVICE u32 section_of(SS_GLOBAL const struct ScreenSettings* job, u32 cell) {
  return cell >> (job->log2_cells - SS_LOG2_SECTIONS);
}

// The template and the spin-down count from the sub-batch's first.
SS_DEVICE void sieve(SS_GLOBAL const struct ScreenSettings* job, SS_GLOBAL struct Tally* tally,
                     u32 sub_batch_template, u32 sub_batch_f1, u32 cell, float s, float margin) {
  const Level size = min(SS_ROUND_UP(fabs(s) * SS_LEVELS_PER_SIGMA), SS_HIGHEST_LEVEL / 4);
  if (size > job->peak_limit / 4 && size > peek(&tally->peak)) SS_ATOMIC_MAX(&tally->peak, size);
  if (cell < job->first_cell || cell >= job->end_cell) return;

  struct Survivor survivor;
  const float levels = (float)cell_gain(cell, job->log2_cells, job->taps) *
                       ((float)SS_LEVELS_PER_SIGMA / SS_UNIT_GAIN);
  survivor.low = SS_ROUND_DOWN((s - margin) * levels);
  survivor.high = SS_ROUND_UP((s + margin) * levels);
  if (survivor.high < min(job->floor, job->entry)) return;
  survivor.address.template_index = job->first_template + sub_batch_template;
  survivor.address.f1_index = job->first_f1 + sub_batch_f1;
  survivor.address.cell = cell;
  SS_GLOBAL Level* threshold = &tally->thresholds[cell >> job->log2_bucket_cells];
  const Level standing = peek(threshold);
  if (survivor.high >= job->entry && max(standing, survivor.low) < job->bright) {
    const u32 slot = survivor.address.template_index % job->entry_slots;
    const u32 place = SS_ATOMIC_ADD(slot_count(tally, slot, 0), 1U);
    if (place < job->entry_room) {
      entered_cells(job, tally)[slot * job->entry_room + place] = survivor.address;
    } else {
      tally->crowded = 1;
    }
  }
  if (survivor.high < standing) return;
  if (survivor.low > standing && survivor.high < SS_ATOMIC_MAX(threshold, survivor.low)) return;

  if ((u32)peek((SS_GLOBAL i32*)&tally->count) > SS_MAX_SURVIVORS) return;
  const u32 place = SS_ATOMIC_ADD(&tally->count, 1U);
  if (place < SS_MAX_SURVIVORS) tally->survivors[place] = survivor;
}

// A single thread moves the job on to its next sub-batch. The steps wrap around, so they can go
// back too.
SS_KERNEL_OF(SS_LONE_GROUP, 1)
next_sub_batch(SS_GLOBAL struct ScreenSettings* job, u32 template_step, u32 f1_step) {
  job->first_template += template_step;
  job->first_f1 += f1_step;
}

SS_NAMESPACE_END
