#include "app/synthetic/synthetic_unit.h"

#include <algorithm>
#include <random>

#include "app/scoring/version2.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr Ticks kSecond = Ticks{1} << 32;
constexpr Ticks kSpan = kSecond << 25;
constexpr Ticks kWindow = kSecond << 20;
constexpr Frequency kStep = Frequency{1} << 12;           // 1 / window
constexpr SpinDown kSyntheticF1Step = SpinDown{1} << 44;  // 2 / (window span)
constexpr Frequency kCentre = Frequency{192} << 32;       // a multiple of every band's width
constexpr u32 kListLength = 32;

// The standard fixes this engine's output, but not that of any distribution.
using Random = std::mt19937_64;

// Orbits of 9 hours, each far from the others in phase, a few arcseconds apart on the sky.
Band make_band(const SyntheticShape& shape) {
  const u32 cells = 1U << shape.log2_cells;
  Band band{kCentre,
            cells / 16,
            cells - cells / 16,
            -kSyntheticF1Step * shape.f1_count,
            kSyntheticF1Step,
            shape.f1_count,
            {}};
  band.templates = TemplateRange(shape.templates, [](u32 i) {
    const auto offset = static_cast<i32>(i % 7) * 20000;
    return Template{kSecond / 16, i64{1} << 49, i * 0x9e3779b9U, offset, -offset, 0};
  });
  return band;
}

Photon draw_photon(Random& random) {
  const Ticks arrival = static_cast<Ticks>(random() % kSpan) - kSpan / 2;
  const auto year = static_cast<Turns>(arrival >> 25);
  const auto weight = static_cast<u32>(SS_MAX_WEIGHT - random() % (SS_MAX_WEIGHT / 2));
  return {arrival, fixed_cosine(year, 30), fixed_sine(year, 29), fixed_sine(year, 28), weight};
}

}  // namespace

SyntheticUnit synthetic_unit(const SyntheticShape& shape) {
  SyntheticUnit made{{}, {shape.templates / 2, shape.f1_count / 2, (5U << shape.log2_cells) / 9}};
  Workload& workload = made.unit.workload;
  workload.window = kWindow;
  workload.frequency_step = kStep;
  workload.log2_cells = shape.log2_cells;
  workload.log2_bucket_cells = std::min(shape.log2_cells - 7, kMaxLog2BucketCells);
  workload.list_length = kListLength;
  workload.bands = {make_band(shape)};

  const Band& band = workload.bands.front();
  const Frequency frequency = workload.frequency(band, made.pulsar.cell);
  const SpinDown f1 = band.f1_first + band.f1_step * made.pulsar.f1_index;
  Random random(shape.seed);
  while (workload.photons.size() < shape.photons) {
    const Photon photon = draw_photon(random);
    const Ticks emitted = emission_time(photon, band.templates[made.pulsar.template_index]);
    const Turns phase = frequency_phase(frequency, emitted) + spin_down_phase(f1, emitted);
    // Kept with a chance in proportion to 1 + pulsed fraction * cos(phase).
    const i64 chance = (100 << 15) + i64{shape.pulsed_percent} * fixed_cosine(phase, 15);
    if (static_cast<i64>(random() % (200 << 15)) < chance) workload.photons.push_back(photon);
  }
  std::stable_sort(workload.photons.begin(), workload.photons.end(), arrives_earlier);

  SearchInfo& search = made.unit.search;
  search.id = shape.seed;
  search.epoch_mjd = 56000;
  search.box[kF0] = {to_hertz(workload.frequency(band, band.first_cell)),
                     to_hertz(workload.frequency(band, band.end_cell))};
  search.box[kF1] = {to_hertz_per_second(band.f1_first), 0};
  search.harmonics = {1};
  return made;
}

UnitPtr synthetic_cascade_unit(bool with_comb) {
  constexpr double kSyntheticOrbitHertz = 0x1p-15;
  UnitContents unit = synthetic_unit({.log2_cells = 16, .photons = 1000, .pulsed_percent = 0}).unit;
  unit.followed = 16;
  unit.workload.least_pair_weight = 1;
  UnitMethod method;
  Patch& patch = method.tiling.patches.emplace_back();
  method.bands = {{unit.workload.bands.front(), to_hertz(kCentre), 1, 0, 1, {}}};
  method.cascade = {5 * SS_LEVELS_PER_SIGMA / 2, 20 * SS_LEVELS_PER_SIGMA, {}};
  if (with_comb) {
    Box& box = unit.search.box;
    patch.box[kA1] = {0.0625, 0.0625};
    patch.box[kFb] = {kSyntheticOrbitHertz, kSyntheticOrbitHertz};
    box[kA1] = {0.06, 0.07};
    box[kFb] = {kSyntheticOrbitHertz - 0x1p-40, kSyntheticOrbitHertz + 0x1p-40};
    box[kTasc] = {-100, 100};
    unit.workload.comb = {to_frequency(kSyntheticOrbitHertz), SS_QUARTER_TURN, 0};
    method.cascade.rungs.push_back({kWindow, SS_QUARTER_TURN, 1, method.cascade.entry});
  }
  for (const Ticks window : {kWindow, 2 * kWindow}) {
    method.cascade.rungs.push_back({window, 0, 1, method.cascade.entry});
  }
  return make_v2_unit(unit, std::move(method));
}

}  // namespace spinseek
