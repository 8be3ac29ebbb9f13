#include "app/synthetic/synthetic_unit.h"

#include <algorithm>
#include <random>

#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr Ticks kSecond = Ticks{1} << 32;
constexpr Ticks kSpan = kSecond << 25;
constexpr Ticks kWindow = kSecond << 19;
constexpr Frequency kStep = Frequency{1} << 12;           // 1 / (2 window)
constexpr SpinDown kSyntheticF1Step = SpinDown{1} << 44;  // 1 / (window span)
constexpr Frequency kCentre = Frequency{192} << 32;       // a multiple of every band's width
constexpr u32 kListLength = 32;
constexpr double kSyntheticOrbitHertz = 0x1p-15;

// The standard fixes this engine's output, but not that of any distribution.
using Random = std::mt19937_64;

// The templates are a bank of 9-hour orbits, each far from the others in phase, at a position a few
// arcseconds from the centre.
UnitMethod make_method(const SyntheticShape& shape) {
  UnitMethod method;
  Patch& patch = method.tiling.patches.emplace_back();
  patch.box[kEast] = {0x1p-16, 0x1p-16};
  patch.box[kNorth] = {-0x1p-16, -0x1p-16};
  method.tiling.sky_radius = 0x1p-15;
  method.tiling.rows = shape.templates;
  method.cascade.bright = 20 * SS_LEVELS_PER_SIGMA;

  const u32 cells = 1U << shape.log2_cells;
  const Band band{kCentre,
                  cells / 16,
                  cells - cells / 16,
                  -kSyntheticF1Step * shape.f1_count,
                  kSyntheticF1Step,
                  shape.f1_count,
                  {}};
  method.bands = {{band, to_hertz(kCentre), 1, 0, shape.templates, {}}};
  for (u32 i = 0; i < shape.templates; ++i) {
    const double node_seconds = signed_turns(i * 0x9e3779b9U) / kSyntheticOrbitHertz;
    method.bands[0].rows.push_back({0.0625, kSyntheticOrbitHertz, node_seconds});
  }
  return method;
}

Photon draw_photon(Random& random) {
  const Ticks arrival = static_cast<Ticks>(random() % kSpan) - kSpan / 2;
  const auto year = static_cast<Turns>(arrival >> 25);
  const auto weight = static_cast<u32>(SS_MAX_WEIGHT - random() % (SS_MAX_WEIGHT / 2));
  return {arrival, fixed_cosine(year, 30), fixed_sine(year, 29), fixed_sine(year, 28), weight};
}

}  // namespace

SyntheticUnit synthetic_unit(const SyntheticShape& shape) {
  const CellAddress pulsar{shape.templates / 2, shape.f1_count / 2, (5U << shape.log2_cells) / 9};
  WorkUnit unit;
  unit.method = make_method(shape);
  Workload& workload = unit.workload;
  workload.window = kWindow;
  workload.least_pair_weight = 1;
  workload.frequency_step = kStep;
  workload.log2_cells = shape.log2_cells;
  workload.log2_bucket_cells = std::min(shape.log2_cells - 7, kMaxLog2BucketCells);
  workload.list_length = kListLength;

  const SlotBand& slots = unit.method.bands.front();
  const Band& band = slots.band;
  const Template where = band_templates(slots, unit.method.tiling)[pulsar.template_index];
  const Frequency frequency = workload.frequency(band, pulsar.cell);
  const SpinDown f1 = band.f1_first + band.f1_step * pulsar.f1_index;
  Random random(shape.seed);
  while (workload.photons.size() < shape.photons) {
    const Photon photon = draw_photon(random);
    const Ticks emitted = emission_time(photon, where);
    const Turns phase = frequency_phase(frequency, emitted) + spin_down_phase(f1, emitted);
    // A photon is kept with a chance in proportion to 1 + pulsed fraction * cos(phase).
    const i64 chance = (100 << 15) + i64{shape.pulsed_percent} * fixed_cosine(phase, 15);
    if (static_cast<i64>(random() % (200 << 15)) < chance) workload.photons.push_back(photon);
  }
  std::ranges::stable_sort(workload.photons, arrives_earlier);

  SearchInfo& search = unit.search;
  search.id = shape.seed;
  search.epoch_mjd = 56000;
  search.box = unit.method.tiling.patches.front().box;
  search.box[kF0] = {to_hertz(workload.frequency(band, band.first_cell)),
                     to_hertz(workload.frequency(band, band.end_cell))};
  search.box[kF1] = {to_hertz_per_second(band.f1_first), 0};
  search.box[kA1] = {0.06, 0.07};
  search.box[kFb] = {kSyntheticOrbitHertz - 0x1p-40, kSyntheticOrbitHertz + 0x1p-40};
  search.box[kTasc] = {-0.5 / kSyntheticOrbitHertz, 0.5 / kSyntheticOrbitHertz};
  search.harmonics = {1};
  search.summary.window_seconds = to_seconds(kWindow);
  search.summary.reach_seconds = to_seconds(kSpan / 2);
  return {make_work_unit(std::move(unit)), pulsar};
}

WorkUnit synthetic_cascade_unit(bool with_comb) {
  WorkUnit unit =
      synthetic_unit({.log2_cells = 16, .photons = 1000, .pulsed_percent = 0, .templates = 1}).unit;
  unit.followed = 16;
  PlannedCascade& cascade = unit.method.cascade;
  cascade.entry = 5 * SS_LEVELS_PER_SIGMA / 2;
  if (with_comb) {
    unit.search.box[kTasc] = {-100, 100};
    unit.workload.comb = {to_frequency(kSyntheticOrbitHertz), SS_QUARTER_TURN, 0};
    cascade.stages.push_back({kWindow, SS_QUARTER_TURN, 1, cascade.entry});
  } else {
    unit.method.bands[0].rows = {{}};
    for (const Parameter orbital : {kA1, kFb, kTasc}) unit.search.box[orbital] = {};
  }
  for (const Ticks window : {kWindow, 2 * kWindow}) {
    cascade.stages.push_back({window, 0, 1, cascade.entry});
  }
  return make_work_unit(std::move(unit));
}

}  // namespace spinseek
