#include "app/synthetic/reference_task.h"

#include <algorithm>
#include <random>

#include "app/space/stage_schedule.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

constexpr double kSpanSeconds = 3e8;
constexpr double kWindowSeconds = 1 << 21;
constexpr double kYearSeconds = 31557600;
constexpr double kCentreHertz = 512;
constexpr double kF1Step = 2.5e-15;
// What random_template draws from.
constexpr double kSkyRadians = 0x1p-11;
constexpr Range kAxisSeconds{0.05, 0.15};
constexpr Range kOrbitHertz{3e-5, 3.0001e-5};

// The standard fixes the engine's output but not its distributions', and these tasks have known
// answers.
class Dice {
 public:
  double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

 private:
  std::mt19937_64 engine_{1};
};

std::vector<Photon> noise_photons(u32 count, Dice& dice) {
  std::vector<Photon> photons(count);
  for (Photon& photon : photons) {
    const double seconds = (dice.unit() - 0.5) * kSpanSeconds;
    const double luck = dice.unit();
    const Turns season = to_turns(seconds / kYearSeconds);
    photon = {to_ticks(seconds), fixed_cosine(season, 21) * 499, fixed_sine(season, 21) * 300,
              fixed_sine(season, 21) * 399,
              static_cast<u32>((0.03 + 0.97 * luck * luck * luck) * SS_MAX_WEIGHT)};
  }
  std::sort(photons.begin(), photons.end(), arrives_earlier);
  return photons;
}

Template random_template(bool isolated, Dice& dice) {
  Template where{};
  if (isolated) {
    where.east = static_cast<i32>((dice.unit() - 0.5) * 0x1p21);
    where.north = static_cast<i32>((dice.unit() - 0.5) * 0x1p21);
  } else {
    where.a1 = to_ticks(0.05 + 0.1 * dice.unit());
    where.orbit_frequency = to_orbit_frequency(3e-5 + 1e-9 * dice.unit());
    where.orbit_phase = to_turns(dice.unit());
  }
  return where;
}

// The planner's stages up to 16 times the screen's window. They read the heaviest quarter of the
// photons.
PlannedCascade usual_cascade(const Workload& workload, const StageSchedule& schedule,
                             double entry_share) {
  std::vector<Photon> photons = workload.photons;
  std::ranges::sort(photons, std::greater(), &Photon::weight);
  const std::size_t taken = std::min<std::size_t>(photons.size() / 4, kMaxStagePhotons / 2);

  PlannedCascade cascade{to_level(schedule.entry), to_level(9), {}, entry_share};
  for (const double growth : kStageGrowths) {
    if (growth > 16) break;
    const PlannedStage stage = schedule.stage(growth, photons[taken].weight);
    cascade.photons_per_cell +=
        entry_share * static_cast<double>(taken) * stage_crossings(stage, cascade.stages.size());
    entry_share *= schedule.kept(growth);
    cascade.stages.push_back(stage);
  }
  return cascade;
}

}  // namespace

Workload reference_workload(const ReferenceShape& shape) {
  Dice dice;
  Workload workload;
  workload.photons = noise_photons(shape.photons, dice);
  workload.window = to_ticks(kWindowSeconds);
  workload.frequency_step = to_frequency(1 / kWindowSeconds);
  workload.log2_cells = shape.log2_cells;
  workload.log2_bucket_cells = std::max(shape.log2_cells, 14U) - kMaxLog2Buckets;
  workload.list_length = 256;

  Band band{to_frequency(kCentreHertz),
            0,
            workload.cells(),
            0,
            to_spin_down(-kF1Step),
            shape.f1_count,
            {}};
  std::vector<Template> templates(shape.templates);
  for (Template& where : templates) where = random_template(shape.isolated, dice);
  band.templates = TemplateRange(std::move(templates));
  workload.bands.push_back(std::move(band));
  return workload;
}

WorkUnit reference_unit(const ReferenceShape& shape) {
  WorkUnit unit;
  unit.workload = reference_workload(shape);
  unit.search.epoch_mjd = 56400;
  unit.search.harmonics = {1};
  return unit;
}

WorkUnit planned_reference_unit(const ReferenceShape& shape, double oversample,
                                double band_fraction, u32 followed) {
  WorkUnit unit = reference_unit(shape);
  Workload& workload = unit.workload;
  Band& band = workload.bands.front();
  workload.frequency_step = to_frequency(1 / (kWindowSeconds * oversample));
  workload.least_pair_weight = pair_weight(SS_MAX_WEIGHT, SS_MAX_WEIGHT) / 100;
  band.first_cell = static_cast<u32>(workload.cells() * (1 - band_fraction) / 2);
  band.end_cell = workload.cells() - band.first_cell;

  unit.followed = followed;
  unit.search.summary.window_seconds = kWindowSeconds;
  unit.search.summary.reach_seconds = kSpanSeconds / 2;
  unit.method.cascade = usual_cascade(workload, {kWindowSeconds, 1, 4.5}, 1e-5);
  Box& box = unit.search.box;
  box[kF0] = {to_hertz(workload.frequency(band, band.first_cell)),
              to_hertz(workload.frequency(band, band.end_cell))};
  box[kF1] = {-kF1Step * (band.f1_count - 1), 0};
  if (shape.isolated) {
    box[kEast] = box[kNorth] = {-kSkyRadians, kSkyRadians};
  } else {
    box[kA1] = kAxisSeconds;
    box[kFb] = kOrbitHertz;
    box[kTasc] = {-0.5 / kOrbitHertz.low, 0.5 / kOrbitHertz.low};
  }
  return unit;
}

WorkUnit deep_search_unit(const ReferenceShape& shape) {
  constexpr double kOversample = 1.2;
  const StageSchedule schedule =
      shape.isolated ? StageSchedule{1.8e6, 1, 3.9} : StageSchedule{2.6e7, 0.046, 4.2};
  WorkUnit unit = planned_reference_unit(shape, kOversample, 0.85, 32);
  Workload& workload = unit.workload;
  workload.least_pair_weight = pair_weight(SS_MAX_WEIGHT, SS_MAX_WEIGHT) / 16;
  workload.taps = 2;
  workload.set_lag_axis(schedule.window, kOversample, schedule.comb, kOrbitHertz.middle());
  unit.method.cascade = usual_cascade(workload, schedule, shape.isolated ? 1e-4 : 3e-5);
  unit.search.summary.window_seconds = schedule.window;
  unit.search.summary.comb_width = schedule.comb;
  return unit;
}

}  // namespace spinseek
