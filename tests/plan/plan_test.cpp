#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "app/plan/tuning.h"
#include "app/unit/result.h"
#include "base/archive.h"
#include "base/files.h"
#include "kernels/backend/units.h"
#include "tests/support/same.h"
#include "tests/support/scene.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

using testing::Scene;

std::vector<WorkUnit> units_of(const Plan& plan) {
  std::vector<WorkUnit> units;
  for (u32 number = 0; number < plan.search().unit_count; ++number) {
    units.push_back(parse_work_unit(format_work_unit(plan.unit(number))));
  }
  return units;
}

Scene binary_scene() {
  Scene scene;
  scene.observation.photons = 300;
  scene[kF0] = {300, 310};
  scene[kF1] = {-1e-13, 0};
  scene[kA1] = {0.1, 0.101};
  scene[kFb] = {5e-5, 5e-5 + 2e-11};
  scene[kTasc] = {0, 30};
  return scene;
}

TEST_CASE("every harmonic of every spin has one cell, with its f1, at any size of transform") {
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> uniform;
  Scene scene;
  scene.observation.photons = 300;
  const SearchPhotons source = scene.source();
  for (u32 log2_cells = kMinLog2Cells; log2_cells <= kMaxLog2Cells; ++log2_cells) {
    const double width = std::ldexp(1 + 4 * uniform(engine), static_cast<int>(log2_cells) - 18);
    const double low = 0.02 + 2 * width * uniform(engine);
    scene[kF0] = {low, low + width};
    scene[kF1] = {-1e-12, -5e-13};
    scene.depth.window = 2e5 + 1e5 * uniform(engine);
    scene.request.harmonics = {1, 2, 5};
    scene.depth.transform_size = u64{1} << log2_cells;
    const Workload workload = Plan(source, scene.request, scene.depth).unit(0).workload;
    REQUIRE(workload.log2_cells == log2_cells);
    const auto first = [&](const Band& band) { return workload.frequency(band, band.first_cell); };
    const auto last = [&](const Band& band) { return workload.frequency(band, band.end_cell - 1); };
    for (std::size_t i = 1; i < workload.bands.size(); ++i) {
      CHECK(first(workload.bands[i]) >= last(workload.bands[i - 1]) + workload.frequency_step);
    }
    const auto is_covered = [&](Frequency signal, double f1) {
      return std::ranges::any_of(workload.bands, [&](const Band& band) {
        const double step =
            (f1 - to_hertz_per_second(band.f1_first)) / to_hertz_per_second(band.f1_step);
        return 2 * (first(band) - signal) <= workload.frequency_step &&
               2 * (signal - last(band)) <= workload.frequency_step && step > -0.51 &&
               step < band.f1_count - 0.49;
      });
    };
    std::vector<double> signals{low, low + width};
    for (const Band& band : workload.bands)
      signals.push_back(to_hertz(last(band) + workload.frequency_step / 2));
    for (const u32 harmonic : scene.request.harmonics) {
      signals.insert(signals.end(), {harmonic * low, harmonic * (low + width)});
      for (const double signal : signals) {
        if (!scene[kF0].times(harmonic).holds(signal)) continue;
        CHECK(is_covered(to_frequency(signal), harmonic * scene[kF1].low));
        CHECK(is_covered(to_frequency(signal), harmonic * scene[kF1].high));
      }
    }
  }
}

TEST_CASE("units share out every trial once, at about equal cost") {
  Scene scene = binary_scene();
  scene.depth.transform_size = 1 << 20;
  const auto trials_in = [](const std::vector<WorkUnit>& units) {
    std::multiset<std::string> trials;
    for (const WorkUnit& unit : units) {
      for (const Band& band : unit.workload.bands) {
        for (u64 i = 0; i < band.trials(); ++i) {
          trials.insert(encode(band.centre) + testing::bytes_of(band.templates[i / band.f1_count]) +
                        encode(band.f1_first + band.f1_step * static_cast<i64>(i % band.f1_count)));
        }
      }
    }
    return trials;
  };
  const auto whole = trials_in(units_of(scene.plan()));
  CHECK(std::adjacent_find(whole.begin(), whole.end()) == whole.end());
  for (const u64 count : {2, 7, 100}) {
    scene.request.least_units = count;
    const std::vector<WorkUnit> units = units_of(scene.plan());
    CHECK(units.size() == count);
    CHECK((trials_in(units) == whole));
    for (const WorkUnit& unit : units) {
      const double share = static_cast<double>(whole.size()) / static_cast<double>(count);
      CHECK(std::abs(static_cast<double>(unit.workload.trials()) - share) <= 1 + 0.03 * share);
    }
  }
}

TEST_CASE("a search of one trial is cut by frequency, as far as it has cells") {
  Scene scene;
  scene.observation.photons = 300;
  scene[kF0] = {10, 10.001};
  for (const u64 count : {3, 40}) {
    scene.request.least_units = count;
    CHECK(units_of(scene.plan()).size() == count);
  }
  scene[kF0] = {10, 10};
  CHECK_THROWS_WITH(scene.plan(), doctest::Contains("only 2 cells"));
}

TEST_CASE("units are sized by their time on a named device") {
  Scene scene = binary_scene();
  scene[kF0] = {300, 1200};
  scene.request.unit_device = kCpuCore;
  scene.request.unit_seconds = 10;
  const Plan plan = scene.plan();
  REQUIRE(plan.search().unit_count > 10);
  CHECK(plan.seconds(kCpuCore) / plan.search().unit_count == doctest::Approx(10).epsilon(0.1));
  scene.request.unit_seconds = 1e-3;
  CHECK_THROWS_WITH(scene.plan(), doctest::Contains("`unit_time`"));
}

TEST_CASE("a larger budget buys sensitivity, and is kept to") {
  Scene scene;
  scene[kF0] = {10, 100};
  scene[kF1] = {-1e-12, 0};
  const SearchPhotons source = scene.source();
  const Tuner tuner(source, scene.request, {});
  double fraction = 1e9;
  for (const double seconds : {0.5, 3.0, 20.0}) {
    const Plan plan = tuner.fitted(tuner.plan(tuner.within(kCpuCore, seconds)), kCpuCore, seconds);
    CHECK(plan.seconds(kCpuCore) <= 1.1 * seconds);
    CHECK(plan.seconds(kCpuCore) > seconds / 4);
    CHECK(plan.search().summary.sensitivity.sinusoid < fraction);
    fraction = plan.search().summary.sensitivity.sinusoid;
  }
}

TEST_CASE("a cut screens the best photons, and the follow-up keeps all") {
  Scene scene;
  scene[kF0] = {10, 11};
  scene.request.max_photons = 500;
  const WorkUnit unit = scene.plan().unit(0);
  CHECK(unit.workload.photons.size() == 500);
  CHECK(all_photons(unit).size() == scene.observation.photons);
  CHECK(std::ranges::min(unit.workload.photons, {}, &Photon::weight).weight >=
        std::ranges::max(unit.faint_photons, {}, &Photon::weight).weight);
}

TEST_CASE("a bank file's orbits are searched in order, across its pieces") {
  const testing::ScratchFolder folder;
  constexpr u32 kOrbits = 50000;
  std::string text = "\xef\xbb\xbfpb;a1;tasc\r\n\r\n";
  for (u32 i = 1; i <= kOrbits; ++i) text += fmt::format("0.25;{}D-5;55500.125  # an orbit\r\n", i);
  write_file(folder / "bank.csv", text);
  Scene scene;
  scene[kF0] = {100, 100.1};
  scene.request.harmonics = {1};
  scene.request.least_units = 3;
  scene.request.bank_file = std::make_shared<BankFile>(folder / "bank.csv", scene.epoch);
  scene.request.bank_file->put_hull(scene.request.box);
  u32 seen = 0;
  u32 wrong = 0;
  for (const WorkUnit& unit : units_of(scene.plan())) {
    const TemplateRange& templates = unit.workload.bands.at(0).templates;
    for (u32 i = 0; i < templates.size(); ++i) {
      const Template where = templates[i];
      if (where.a1 != to_ticks(++seen * 1e-5) || where.orbit_phase != SS_HALF_TURN) ++wrong;
    }
  }
  CHECK(seen == kOrbits);
  CHECK(wrong == 0);

  write_file(folder / "bank.csv", text + "0.25 -1 55500\n");
  CHECK_THROWS_WITH(BankFile(folder / "bank.csv", scene.epoch),
                    doctest::Contains("line 50003: '-1'"));
}

}  // namespace
}  // namespace spinseek
