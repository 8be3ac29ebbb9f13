#include <functional>

#include "app/synthetic/synthetic_unit.h"
#include "app/unit/verify.h"
#include "base/error.h"
#include "tests/support/testing.h"
#include "tests/support/units.h"

namespace spinseek {
namespace {

using testing::CascadeScene;
using testing::crunched;
using testing::lenient_unit;
using testing::Shape;

struct Killed {};

// Ends the task at a random call, having saved it.
struct Killer : PlainScheduler {
  void reached(double /*fraction_done*/) override {
    if (calls_left-- == 0) throw Killed{};
  }
  u64 calls_left = 0;
};

TEST_CASE("a faint pulsar and a bright one each end in one solution at their spin") {
  for (const Shape shape : testing::kShapes) {
    for (const double pulsed : {0.65, 1.0}) {
      INFO("shape ", static_cast<int>(shape), ", pulsed ", pulsed);
      const CascadeScene made(shape, pulsed, 5);
      const Result result = crunched(made.unit());
      CHECK(std::abs(result.solutions.at(0).at[kF0] - made.truth[kF0]) < 3e-9);
      CHECK(result.solutions[0].score > 500);
      CHECK(std::abs(result.best_detections.at(0).spin[kF0] - made.truth[kF0]) < 1e-8);
      CHECK((result.solutions.size() == 1 || result.solutions[1].score < 100));
    }
  }
}

TEST_CASE("random kills, job sizes and threads change no byte") {
  std::mt19937_64 engine(1);
  for (u32 seed = 0; seed < 12; ++seed) {
    INFO("seed ", seed);
    CascadeScene made(testing::kShapes[seed % 4], std::array{0.0, 0.6, 1.0}[seed % 3], seed);
    made.depth.cascade = 2.8;
    made.depth.transform_size = 1 << 12;
    const WorkUnit unit = lenient_unit(made);
    const std::string expected = crunched(unit).file;

    std::string saved = format_checkpoint({unit.id});
    for (u32 kills = 0;; ++kills) {
      Killer killer;
      killer.job = static_cast<double>(1 + engine() % 3);
      killer.depth = 1 + engine() % 2;
      killer.calls_left = engine() % (8 + 8 * kills);
      Checkpoint progress = parse_checkpoint(saved, unit);
      const std::unique_ptr<Backend> backend = open_cpu_backend(1 + kills % 2);
      try {
        const std::string file = compute_result(unit, *backend, killer, progress).file;
        CHECK((file == expected));
        CHECK(kills > 0);
        break;
      } catch (const Killed&) {
        saved = format_checkpoint(progress);
      }
    }
  }
}

TEST_CASE("an honest result passes, and each invention or deletion is named") {
  CascadeScene made(Shape::comb, 0, 6);
  made.depth.cascade = 2;
  const WorkUnit unit = lenient_unit(made);
  const Result honest = crunched(unit);
  REQUIRE(honest.passed_cells.size() == unit.followed);
  verify_result(honest, unit);
  const auto refused = [&](const char* cause, const std::function<void(Result&)>& forge) {
    Result forged = honest;
    forge(forged);
    CHECK_THROWS_WITH_AS(verify_result(forged, unit), doctest::Contains(cause), InputError);
  };
  refused("another work unit", [](Result& r) { ++r.unit_id; });
  refused("earlier scoring", [](Result& r) { --r.scoring_version; });
  refused("which search", [](Result& r) { r.search.ra_degrees += 1; });
  refused("asks for 64", [](Result& r) { r.listed.pop_back(); });
  refused("candidate 5 has false", [](Result& r) { ++r.listed[4].cell.score.binned; });
  refused("not a cell", [](Result& r) { r.listed[9].cell.band = 99; });
  refused("shares a bucket", [](Result& r) { r.listed[1] = r.listed[0]; });
  refused("misstates", [](Result& r) { r.listed[0].at[kA1] += 1e-9; });
  refused("cascade candidate 2 has false",
          [](Result& r) { r.passed_cells[1].cell.address.cell ^= 1; });
  refused("cascade candidate 1 does not pass",
          [](Result& r) { ++r.passed_cells[0].cascade_score; });
  refused("solutions", [](Result& r) { r.solutions[0].score += 1; });
  refused("solutions", [](Result& r) { r.best_detections.push_back({.window_seconds = 1}); });
  refused("solutions", [](Result& r) { r.solutions.pop_back(); });
  refused("solutions", [](Result& r) { r.solutions.erase(r.solutions.begin()); });
}

TEST_CASE("selftest's units have cells that pass, so a device whose cascade is dead fails them") {
  for (const bool comb : {false, true}) {
    const WorkUnit unit = synthetic_cascade_unit(comb);
    CHECK(crunched(unit).passed_cells.size() == unit.followed);
  }
}

TEST_CASE("a unit's size does not depend on its length") {
  CascadeScene made(Shape::orbit, 0, 7);
  const WorkUnit small = made.unit();
  made[kA1] = {0.02, 0.5};
  made[kTasc] = {1000, 3000};
  const WorkUnit large = parse_work_unit(format_work_unit(made.unit()));
  CHECK(large.workload.trials() > 1000 * small.workload.trials());
  CHECK(format_work_unit(large).size() < 1.1 * format_work_unit(small).size());
}

}  // namespace
}  // namespace spinseek
