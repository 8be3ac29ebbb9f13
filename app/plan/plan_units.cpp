#include "app/plan/plan_units.h"

#include <algorithm>

#include "app/space/bank.h"

namespace spinseek {
namespace {

// Adds some steps of one template, then all steps of several, then some steps of one more.
void add_trials(std::vector<SlotBand>& bands, const PlannedBand& planned, u64 first, u64 end) {
  const u64 steps = planned.band.f1_count;
  while (first < end) {
    const u64 first_step = first % steps;
    const u64 slots =
        first_step == 0 ? std::clamp<u64>((end - first) / steps, 1, kMaxBandSlots) : 1;
    Band band = planned.band;
    band.f1_first += band.f1_step * static_cast<i64>(first_step);
    band.f1_count = static_cast<u32>(std::min(steps - first_step, end - first));
    bands.push_back({band,
                     planned.top_hertz,
                     planned.bank_mismatch,
                     first / steps,
                     static_cast<u32>(slots),
                     {},
                     planned.f2});
    first += slots * band.f1_count;
  }
}

// Makes each band start with a slot that holds a template, and drops those that have none. If that
// would leave nothing, the first moves on to the next slot that does.
void skip_empty_slots(std::vector<SlotBand>& bands, const std::shared_ptr<const Tiling>& tiling) {
  SlotBand spare = bands.front();
  for (SlotBand& band : bands) {
    const Bank bank(tiling, band.top_hertz, band.mismatch, band.f2);
    for (; band.slots > 0 && !bank.at(band.first_slot); --band.slots) ++band.first_slot;
  }
  std::erase_if(bands, [](const SlotBand& band) { return band.slots == 0; });
  if (!bands.empty()) return;
  const Bank bank(tiling, spare.top_hertz, spare.mismatch, spare.f2);
  for (u64 tried = 0; tried < bank.slots() && !bank.at(spare.first_slot); ++tried) {
    spare.first_slot = (spare.first_slot + 1) % bank.slots();
  }
  spare.slots = spare.band.f1_count = 1;
  bands.push_back(std::move(spare));
}

void list_rows(SlotBand& band, const std::shared_ptr<const Tiling>& tiling) {
  const Bank bank(tiling, band.top_hertz, band.mismatch, band.f2);
  for (u64 row = bank.row_of(band.first_slot); row <= bank.row_of(band.first_slot + band.slots - 1);
       ++row) {
    Parameters at{};
    tiling->put_row(at, row);
    band.rows.push_back({at[kA1], at[kFb], at[kTasc]});
  }
}

// A band and a trial in it, counted by slot and then by f1 step.
struct Position {
  std::size_t band = 0;
  u64 trial = 0;
};

Position start_of(const PlanUnits& plan, u32 unit, u32 units) {
  const std::vector<double>& cost_before = plan.cost_before;
  if (unit == units) return {plan.bands.size(), 0};
  const double cost = cost_before.back() * unit / units;
  const std::size_t index =
      std::upper_bound(cost_before.begin(), cost_before.end(), cost) - cost_before.begin() - 1;
  const PlannedBand& band = plan.bands[index];
  const u64 steps = band.band.f1_count;
  const double trial_cost =
      (cost_before[index + 1] - cost_before[index]) / static_cast<double>(band.slots * steps);
  const u64 trial =
      std::min(static_cast<u64>((cost - cost_before[index]) / trial_cost), band.slots * steps - 1);
  // A template's f1 steps stay together unless that would make the units unequal.
  const double unit_cost = cost_before.back() / units;
  const bool keep_together = trial_cost * static_cast<double>(steps) < 0.02 * unit_cost;
  return {index, keep_together ? trial - trial % steps : trial};
}

std::vector<SlotBand> as_in_a_unit(const PlanUnits& plan, std::vector<SlotBand> bands) {
  skip_empty_slots(bands, plan.tiling);
  if (plan.tiling->rows > 0) {
    for (SlotBand& band : bands) list_rows(band, plan.tiling);
  }
  return bands;
}

WorkUnit unit_of(const PlanUnits& plan, std::vector<SlotBand> bands, u32 number) {
  WorkUnit unit = plan.blank;
  unit.number = number;
  unit.method.tiling = *plan.tiling;
  unit.method.bands = as_in_a_unit(plan, std::move(bands));
  return make_work_unit(std::move(unit));
}

std::vector<SlotBand> trials_of(const PlanUnits& plan, u32 number, u32 units) {
  const Position start = start_of(plan, number, units);
  const Position end = start_of(plan, number + 1, units);
  std::vector<SlotBand> bands;
  for (std::size_t i = start.band; i <= end.band && i < plan.bands.size(); ++i) {
    const PlannedBand& band = plan.bands[i];
    add_trials(bands, band, i == start.band ? start.trial : 0,
               i == end.band ? end.trial : band.slots * band.band.f1_count);
  }
  if (bands.empty()) add_trials(bands, plan.bands[start.band], start.trial, start.trial + 1);
  return bands;
}

}  // namespace

WorkUnit PlanUnits::part(u32 index, u32 count, u32 number) const {
  return unit_of(*this, trials_of(*this, index, count), number);
}

std::vector<SlotBand> PlanUnits::bands_of(u32 number) const {
  const u32 eras = blank.search.eras;
  return as_in_a_unit(*this, trials_of(*this, number / eras, blank.search.unit_count / eras));
}

Workload PlanUnits::uncut_trials(const PlannedBand& band, u32 trials) const {
  Workload workload = screen_of(blank);
  Band& listed = workload.bands.emplace_back(band.band);
  listed.f1_count = std::min(listed.f1_count, trials);
  const Bank bank(tiling, band.top_hertz, band.bank_mismatch, band.f2);
  std::vector<Template> templates;
  for (u64 slot = 0; slot < std::min<u64>(trials / listed.f1_count, band.slots); ++slot) {
    templates.push_back(bank.uncut_at(slot));
  }
  listed.templates = TemplateRange(std::move(templates));
  return workload;
}

WorkUnit PlanUnits::first_trial(const PlannedBand& band) const {
  std::vector<SlotBand> trial;
  add_trials(trial, band, 0, 1);
  return unit_of(*this, std::move(trial), 0);
}

}  // namespace spinseek
