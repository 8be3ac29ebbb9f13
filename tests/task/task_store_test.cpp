#include <algorithm>

#include "app/task/task_store.h"

#include "app/screen/scheduler.h"
#include "app/synthetic/synthetic_unit.h"
#include "app/unit/crunch.h"
#include "base/files.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

// The unit's progress each time that it moves on.
std::vector<Checkpoint> steps_of(const WorkUnit& unit) {
  struct Copier : PlainScheduler {
    Checkpoint live;
    std::vector<Checkpoint> steps;
    void reached(double /*fraction_done*/) override {
      if (live.screen.trials_done > steps.back().screen.trials_done) steps.push_back(live);
    }
  } copier;
  copier.job = 1;
  copier.live = {unit.id};
  copier.steps.push_back({unit.id});
  compute_result(unit, *open_cpu_backend(1), copier, copier.live);
  return std::move(copier.steps);
}

struct Slot {
  // Each call is a new process, which saves at each of these steps.
  void run(std::initializer_list<u64> saves) const {
    TaskStore store(path);
    store.load(unit);
    for (const u64 step : saves) {
      store.note(steps.at(step));
      REQUIRE(store.save() == Saving::written);
      REQUIRE(store.save() == Saving::unchanged);
    }
  }
  std::ptrdiff_t resumes_at() const {
    const u64 trials = TaskStore(path).load(other.value_or(unit)).screen.trials_done;
    return std::ranges::find(steps, trials,
                             [](const Checkpoint& step) { return step.screen.trials_done; }) -
           steps.begin();
  }
  void damage_newest() const { write_file(path, read_file(path, 1 << 20).substr(0, 30)); }

  testing::ScratchFolder folder;
  fs::path path = folder / "checkpoint";
  WorkUnit unit = synthetic_unit({.templates = 30}).unit;
  std::vector<Checkpoint> steps = steps_of(unit);
  std::optional<WorkUnit> other;  // to resume in its place
};

TEST_CASE("a damaged or missing checkpoint falls back on the one before") {
  const Slot slot;
  slot.run({1, 2, 3});
  CHECK(slot.resumes_at() == 3);
  slot.damage_newest();
  CHECK(slot.resumes_at() == 2);
  fs::remove(slot.path);
  CHECK(slot.resumes_at() == 2);
}

TEST_CASE("a damaged checkpoint does not push out the fall-back") {
  const Slot slot;
  slot.run({1, 2});
  slot.damage_newest();
  slot.run({5});
  slot.damage_newest();
  CHECK(slot.resumes_at() == 1);
}

TEST_CASE("another unit's checkpoints are not used") {
  Slot slot;
  slot.run({1, 2});
  slot.other = synthetic_unit({.templates = 30, .seed = 2}).unit;
  CHECK(slot.resumes_at() == 0);
}

TEST_CASE("faults are counted across processes, and a finished task leaves nothing") {
  const Slot slot;
  const auto fault = [&] {
    TaskStore store(slot.path);
    store.load(slot.unit);
    return store.count_fault();
  };
  slot.run({1, 2});
  CHECK(fault() == 1U);
  CHECK(fault() == 2U);
  slot.run({3});
  CHECK(fault() == 1U);
  CHECK(TaskStore(slot.path).earlier_faults() == 3);
  TaskStore(slot.path).remove();
  CHECK(fs::is_empty(slot.folder / ""));
}

TEST_CASE("where nothing can be written, saving fails and hangs cannot be counted") {
  const Slot slot;
  for (const fs::path& path : {fs::path(), slot.folder / "missing/checkpoint"}) {
    TaskStore store(path);
    store.load(slot.unit);
    CHECK(store.save() == Saving::failed);
    CHECK_FALSE(store.count_fault());
  }
}

}  // namespace
}  // namespace spinseek
