#include "app/plan/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/plan/cascade_design.h"
#include "app/plan/sensitivity.h"
#include "app/statistics/distributions.h"
#include "app/statistics/significance.h"
#include "base/error.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

// A unit lists the rows of a bank file that it uses.
constexpr double kMaxListedRows = 1 << 22;
constexpr double kMaxUnits = 4e9;
constexpr u32 kShortestList = 64;
constexpr u32 kListedPerFollowed = 4;  // Duplicates and aliases take places too.
// One bucket should hold a peak with its sidebands, so that a bright pulsar cannot fill the list.
constexpr double kBucketHertz = 0.004;

}  // namespace

double unit_overhead_seconds(double photons, const SearchRequest& request, const TaskShape& shape,
                             const DeviceSpeed& speed) {
  constexpr double kListedPairSeconds = 5e-8;
  return speed.unit_start + kListedPairSeconds * shape.pairs +
         shape.rescore_seconds(speed, kShortestList) +
         speed.host_share * host_follow_up_seconds(static_cast<std::size_t>(photons),
                                                   request.followed, request.box[kFb].high > 0);
}

SearchInfo search_of(const SearchPhotons& source, const SearchRequest& request, u32 eras) {
  const double span = source.span_seconds();
  SearchInfo search = source.search();
  search.box = request.box;
  search.box[kF2] = f2_of(request, request.box[kF0], request.box[kF1], span);
  search.harmonics = request.harmonics;
  search.priors = request.priors;
  search.eras = eras;
  search.steady = !allows_for_unsteadiness(request);
  search.spin_noise_turns = spin_noise_turns(request, span) * noise_in_part(era_share(eras));
  search.f2 = search.box[kF2];
  if (!request.braking_index) search.f2 = hull(search.f2, request.f2_to_free());
  search.braking_index = request.braking_index.value_or(Range{});
  search.eccentricity = request.eccentricity_to_free();
  search.least_eccentricity = request.eccentricity.value_or(Range{}).low;
  search.periastron_degrees = request.periastron_degrees;

  SearchSummary& summary = search.summary;
  summary.span_seconds = span;
  summary.structure = source.structure();
  if (eras == 1) return search;
  // In fewer photons, chance and bursts both count for more.
  const auto [sparsest, share] = source.sweeps().sparsest_of(eras);
  std::vector<double> weights;
  for (const Photon& photon : sparsest.only_its(source.photons())) weights.push_back(photon.weight);
  summary.noise_tail = noise_tail(weights);
  for (double& bound : summary.structure.bounds) bound /= std::sqrt(share);
  return search;
}

Plan::Plan(const SearchPhotons& source, const SearchRequest& request, const Depth& depth)
    : Plan(source, request, depth, choose_pairs(source, request, depth)) {}

Plan::Plan(const SearchPhotons& source, const SearchRequest& request, const Depth& depth,
           PairChoice pairs)
    : request_(request),
      depth_(depth),
      space_(request, depth, pairs.sample, source.span_seconds()),
      kept_by_cut_(pairs.sums.kept) {
  Workload& workload = blank_.workload = std::move(pairs.blank);
  blank_.followed = request.followed;
  blank_.faint_photons = std::move(pairs.faint);
  SearchInfo& search = blank_.search = search_of(source, request, depth.eras);
  const DrawnPulsars pulsars(request, source.span_seconds(), depth.eras);

  // The cells that pass the cascade are what is followed up, unless there is no cascade.
  const u32 from_list = depth.cascade > 0 ? 0 : request.followed;
  workload.list_length = std::clamp(kListedPerFollowed * from_list, kShortestList, kMaxListLength);
  const u64 least_units = (request.least_units + depth.eras - 1) / depth.eras * depth.eras;
  layout_ =
      lay_out_bands(request, depth, space_, workload, pairs.sums.count * depth.taps, least_units);
  cascade_ = plan_cascade(request, source, depth, pairs.sums, layout_.totals, pulsars);
  blank_.method.cascade = cascade_;
  const u64 units = units_needed();
  if (units > least_units) {
    layout_ = lay_out_bands(request, depth, space_, workload, pairs.sums.count * depth.taps, units);
  }
  search.unit_count = static_cast<u32>(units);
  workload.log2_cells = layout_.shape.log2_cells;
  depth_.transform_size = workload.cells();
  size_lists();
  measure_bands();

  SearchSummary& summary = search.summary;
  summary.screened_photons = static_cast<u32>(workload.photons.size());
  summary.window_seconds = depth.window;
  summary.comb_width = depth.comb;
  summary.mismatch = depth.mismatch;
  summary.sidelobe_hertz = sidelobe_hertz(pairs.sums, depth.window);
  summary.highest_noise_s =
      noise_level(0.1 / request.regions / layout_.totals.cells, pairs.sums.skewness);
  summary.weights_are_probabilities = source.weights_are_probabilities();
  summary.limit_spins = request.limit_spins.value_or(Range{});
  summary.log_coherent_trials =
      log_coherent_trials(source.sweeps(), search) + std::log(request.regions);
  const Prospects prospects{pairs.sums, layout_.totals,
                            depth,      static_cast<double>(units) * request.followed,
                            cascade_,   pulsars};
  // A perfect clock's F2 may lie at the very edge of a step.
  Prospects steady = prospects;
  steady.totals.mean_mismatch += steady.totals.f2_mismatch * 2 / 3;
  const DetectionModel model(source.photons(), search);
  summary.sensitivity = summary.steady_sensitivity = model.sensitivity(steady, Clocks::perfect);
  least_amplitude_ = steady_amplitude_ = DetectionModel::least_amplitude(steady, Clocks::perfect);
  if (!search.steady) {
    summary.sensitivity = model.sensitivity(prospects, Clocks::real);
    least_amplitude_ = DetectionModel::least_amplitude(prospects, Clocks::real);
  }
  typical_amplitude_ = DetectionModel::typical_amplitude(prospects);
  strain_ = pulsars.strain(hold_of(depth, pairs.sums));
  check_limits(this->units().uncut_trials(costliest_band(), 1));
}

bool Plan::is_deep_enough(double significant_amplitude) const {
  return typical_amplitude_ < 1.02 * significant_amplitude / std::sqrt(era_share(depth_.eras)) ||
         strain_ > 0.9 * kMostStrain;
}

const PlannedBand& Plan::costliest_band() const {
  return *std::ranges::max_element(layout_.bands, {},
                                   [&](const PlannedBand& some) { return band_cost(some); });
}

Workload Plan::sample(u32 trials) const {
  const PlanUnits all = units();
  Workload workload = all.uncut_trials(costliest_band(), trials);
  if (!cascade_.stages.empty())
    workload.cascade = prepare(all.first_trial(costliest_band())).workload.cascade;
  return workload;
}

// What a job takes however small it is.
double Plan::job_seconds(const DeviceSpeed& speed) const {
  return 1e-9 * speed.lone_stage_photon * cascade_.all_stage_photons *
         (request_.box[kFb].high > 0 ? speed.stage_orbit_factor : 1);
}

double Plan::screen_seconds(const DeviceSpeed& speed, double templates, double trials,
                            double cells) const {
  return job_seconds(speed) + layout_.shape.screen_seconds(speed, templates, trials) +
         layout_.shape.cascade_seconds(speed, trials,
                                       cells * cascade_.photons_per_cell * cascade_.slowness,
                                       request_.box[kFb].high > 0);
}

double Plan::screen_seconds(const DeviceSpeed& speed) const {
  const BandTotals& totals = layout_.totals;
  const double as_one = screen_seconds(speed, totals.templates, totals.trials, totals.cells);
  // No job spans two bands.
  const double jobs = totals.bands + as_one / kGpuJobSeconds;
  return as_one + (jobs - 1) * job_seconds(speed);
}

double Plan::overhead_seconds(const DeviceSpeed& speed) const {
  return unit_overhead_seconds(search().summary.photons * era_share(depth_.eras), request_,
                               layout_.shape, speed);
}

double Plan::seconds(const DeviceSpeed& speed) const {
  return screen_seconds(speed) + search().unit_count * overhead_seconds(speed);
}

double Plan::band_cost(const PlannedBand& band) const {
  return blended_cost(layout_.shape, band.templates(), band.trials());
}

u64 Plan::units_needed() const {
  const SearchRequest& request = request_;
  double cost = 0;
  for (const PlannedBand& band : layout_.bands) cost += band_cost(band);
  auto units = static_cast<double>(request.least_units);
  double templates = 0;
  double densest = 0;
  for (const PlannedBand& band : layout_.bands) {
    templates += band.templates();
    densest = std::max(densest, band.templates() / band_cost(band));
  }
  const double most = lists_orbits() ? kMaxListedRows : kMaxBandSlots / 16.0;
  if (templates > most) units = std::max(units, depth_.eras * cost * densest / most);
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
  return static_cast<u64>(std::ceil(units / depth_.eras)) * depth_.eras;
}

void Plan::size_lists() {
  Workload& workload = blank_.workload;
  double cells = 0;
  for (const PlannedBand& band : layout_.bands) cells += band.cells();
  // A unit must have enough buckets to fill its list.
  const double unit_cells =
      cells / std::min<double>(search().unit_count / static_cast<double>(depth_.eras),
                               static_cast<double>(layout_.bands.size()));
  const double wanted =
      std::min(std::max(kBucketHertz, request_.zero_peak_hertz) / to_hertz(layout_.step),
               unit_cells / (2 * workload.list_length));
  const u32 least = workload.log2_cells - std::min(workload.log2_cells, kMaxLog2Buckets);
  workload.log2_bucket_cells = std::clamp(static_cast<u32>(std::log2(std::max(wanted, 1.0))), least,
                                          std::min(workload.log2_cells, kMaxLog2BucketCells));
}

void Plan::measure_bands() {
  SearchSummary& summary = blank_.search.summary;
  summary.trials = layout_.totals.trials;
  summary.cells = layout_.totals.cells;
  // With few trials to a unit, only counting them makes sure that each gets one.
  const bool by_count = summary.trials < 64.0 * search().unit_count;
  cost_before_.assign(1, 0);
  for (const PlannedBand& band : layout_.bands) {
    const double slot_trials = static_cast<double>(band.slots) * band.band.f1_count;
    cost_before_.push_back(cost_before_.back() + (by_count ? slot_trials : band_cost(band)));
  }
}

}  // namespace spinseek
