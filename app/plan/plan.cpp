#include "app/plan/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/plan/bank.h"
#include "app/plan/sensitivity.h"
#include "app/plan/significance.h"
#include "app/scoring/version1.h"
#include "base/error.h"
#include "kernels/backend/pairing.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr u32 kMetricPairs = 2048;
constexpr double kMaxUnitTemplates = 1 << 18;  // 8 MiB
constexpr double kMaxUnits = 4e9;
constexpr u32 kShortestList = 64;
constexpr u32 kListedPerFollowed = 4;  // echoes and ghosts take places too
// One bucket should hold a peak with its sidebands, so that a bright pulsar cannot fill the list.
constexpr double kBucketHertz = 0.004;

PairSample sample_pairs(const std::vector<Photon>& photons, double window_seconds) {
  PairSample sample(photons, to_ticks(window_seconds), kMetricPairs);
  if (sample.squared_weight() == 0) {
    throw InputError("`window`: no two photons lie within half of {} s of each other",
                     window_seconds);
  }
  return sample;
}

}  // namespace

Plan::Plan(const SearchPhotons& source, const SearchRequest& request, const Depth& depth)
    : Plan(source, request, depth, source.split(depth)) {}

Plan::Plan(const SearchPhotons& source, const SearchRequest& request, const Depth& depth,
           PhotonSplit split)
    : space_(request, sample_pairs(split.screened, depth.window_seconds)),
      kept_by_cut_(split.sensitivity) {
  Workload& workload = blank_.workload;
  workload.photons = std::move(split.screened);
  workload.window = to_ticks(depth.window_seconds);
  blank_.followed = request.followed;
  blank_.faint_photons = std::move(split.faint);
  SearchInfo& search = blank_.search = source.search();
  search.box = request.box;
  search.harmonics = request.harmonics;

  const auto pairs = static_cast<double>(count_pairs(workload.photons, workload.window));
  workload.list_length =
      std::clamp(kListedPerFollowed * request.followed, kShortestList, kMaxListLength);
  layout_ = lay_out_bands(request, space_, depth.window_seconds, pairs, request.least_units);
  const u64 units = units_needed(request);
  if (units > request.least_units) {
    layout_ = lay_out_bands(request, space_, depth.window_seconds, pairs, units);
  }
  search.unit_count = static_cast<u32>(units);
  workload.frequency_step = layout_.step;
  workload.log2_cells = layout_.shape.log2_cells;
  size_lists();
  measure_bands();

  SearchSummary& summary = search.summary;
  summary.screened_photons = static_cast<u32>(workload.photons.size());
  summary.window_seconds = depth.window_seconds;
  summary.mismatch = request.mismatch;
  summary.log_coherent_trials = log_coherent_trials(source.photons(), search);
  summary.sensitivity = sensitivity_of(blank_, layout_);
  check_limits(sample(1));
}

void Plan::continue_from(const UnitContents& saved) {
  blank_.search = saved.search;
  blank_.workload.photons = saved.workload.photons;
  blank_.faint_photons = saved.faint_photons;
}

double Plan::screen_seconds(const DeviceSpeed& speed) const {
  double sum = 0;
  for (const PlannedBand& band : layout_.bands) {
    sum += layout_.shape.screen_seconds(speed, band.templates(), band.trials());
  }
  return sum;
}

double Plan::overhead_seconds(const DeviceSpeed& speed) const {
  return layout_.shape.rescore_seconds(speed, blank_.workload.list_length) +
         v1_follow_up_work(blank_).seconds(speed);
}

double Plan::seconds(const DeviceSpeed& speed) const {
  return screen_seconds(speed) + search().unit_count * overhead_seconds(speed);
}

double Plan::band_cost(const PlannedBand& band) const {
  return blended_cost(layout_.shape, band.templates(), band.trials());
}

u64 Plan::units_needed(const SearchRequest& request) const {
  double cost = 0;
  for (const PlannedBand& band : layout_.bands) cost += band_cost(band);
  auto units = static_cast<double>(request.least_units);
  double templates = 0;
  double densest = 0;
  for (const PlannedBand& band : layout_.bands) {
    templates += band.templates();
    densest = std::max(densest, band.templates() / band_cost(band));
  }
  if (templates > kMaxUnitTemplates) units = std::max(units, cost * densest / kMaxUnitTemplates);
  if (request.unit_seconds) {
    const double overhead = overhead_seconds(request.unit_device);
    if (*request.unit_seconds < 1.1 * overhead) {
      throw InputError("`unit_time`: a unit's rescoring and follow-up alone take {:.2g} s there",
                       overhead);
    }
    units =
        std::max(units, screen_seconds(request.unit_device) / (*request.unit_seconds - overhead));
  }
  if (units > kMaxUnits) {
    throw InputError("the search needs {:.1e} work units, and the limit is {:.0e}", units,
                     kMaxUnits);
  }
  return static_cast<u64>(std::ceil(units));
}

void Plan::size_lists() {
  Workload& workload = blank_.workload;
  double cells = 0;
  for (const PlannedBand& band : layout_.bands) cells += band.cells();
  // A unit must have enough buckets to fill its list.
  const double unit_cells =
      cells / std::min<double>(search().unit_count, static_cast<double>(layout_.bands.size()));
  const double wanted =
      std::min(kBucketHertz / to_hertz(layout_.step), unit_cells / (2 * workload.list_length));
  const u32 least = workload.log2_cells - std::min(workload.log2_cells, kMaxLog2Buckets);
  workload.log2_bucket_cells = std::clamp(static_cast<u32>(std::log2(std::max(wanted, 1.0))), least,
                                          std::min(workload.log2_cells, kMaxLog2BucketCells));
}

void Plan::measure_bands() {
  SearchSummary& summary = blank_.search.summary;
  for (const PlannedBand& band : layout_.bands) {
    summary.trials += band.trials();
    summary.cells += band.trials() * band.cells();
  }
  // With few trials to a unit, only counting them makes sure that each gets one.
  const bool by_count = summary.trials < 64.0 * search().unit_count;
  cost_before_.assign(1, 0);
  for (const PlannedBand& band : layout_.bands) {
    const double slot_trials = static_cast<double>(band.slots) * band.band.f1_count;
    cost_before_.push_back(cost_before_.back() + (by_count ? slot_trials : band_cost(band)));
  }
}

Plan::Position Plan::start_of(u32 unit) const {
  if (unit == search().unit_count) return {layout_.bands.size(), 0};
  const double cost = cost_before_.back() * unit / search().unit_count;
  const std::size_t index =
      std::upper_bound(cost_before_.begin(), cost_before_.end(), cost) - cost_before_.begin() - 1;
  const PlannedBand& band = layout_.bands[index];
  const u64 steps = band.band.f1_count;
  const double trial_cost =
      (cost_before_[index + 1] - cost_before_[index]) / static_cast<double>(band.slots * steps);
  const u64 trial =
      std::min(static_cast<u64>((cost - cost_before_[index]) / trial_cost), band.slots * steps - 1);
  // A template's f1 steps stay together unless that would make the units unequal.
  const double unit_cost = cost_before_.back() / search().unit_count;
  const bool keep_together = trial_cost * static_cast<double>(steps) < 0.02 * unit_cost;
  return {index, keep_together ? trial - trial % steps : trial};
}

// Some steps of one template, then all steps of several, then some steps of one more.
void Plan::add_trials(Workload& workload, const PlannedBand& planned, u64 first, u64 end,
                      bool ignore_cuts) const {
  const Bank bank(space_, planned.top_hertz, planned.bank_mismatch);
  const u64 steps = planned.band.f1_count;
  while (first < end) {
    const u64 first_step = first % steps;
    const u64 slots = first_step == 0 ? std::max<u64>((end - first) / steps, 1) : 1;
    Band band = planned.band;
    band.f1_first += band.f1_step * static_cast<i64>(first_step);
    band.f1_count = static_cast<u32>(std::min(steps - first_step, end - first));
    std::vector<Template> templates;
    for (u64 slot = first / steps; slot < first / steps + slots; ++slot) {
      if (const auto where = ignore_cuts ? bank.uncut_at(slot) : bank.at(slot)) {
        templates.push_back(*where);
      }
    }
    first += slots * band.f1_count;
    band.templates = TemplateRange(std::move(templates));
    if (band.templates.size() > 0) workload.bands.push_back(std::move(band));
  }
}

UnitPtr Plan::unit(u32 number) const {
  UnitContents unit = blank_;
  unit.number = number;
  const Position start = start_of(number);
  const Position end = start_of(number + 1);
  for (std::size_t i = start.band; i <= end.band && i < layout_.bands.size(); ++i) {
    const PlannedBand& band = layout_.bands[i];
    add_trials(unit.workload, band, i == start.band ? start.trial : 0,
               i == end.band ? end.trial : band.slots * band.band.f1_count, false);
  }
  if (unit.workload.bands.empty()) {  // the cuts took all of its few templates
    add_trials(unit.workload, layout_.bands[start.band], start.trial, start.trial + 1, true);
  }
  check_limits(unit.workload);
  return make_v1_unit(unit);
}

Workload Plan::sample(u32 trials) const {
  const PlannedBand& band = *std::max_element(
      layout_.bands.begin(), layout_.bands.end(),
      [&](const PlannedBand& a, const PlannedBand& b) { return band_cost(a) < band_cost(b); });
  Workload workload = blank_.workload;
  const u64 steps = std::min(band.band.f1_count, trials);
  add_trials(workload, band, 0, std::min(trials / steps, band.slots) * steps, true);
  return workload;
}

}  // namespace spinseek
