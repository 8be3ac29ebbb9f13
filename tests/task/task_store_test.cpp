#include "app/task/task_store.h"

#include "app/runtime/files.h"
#include "app/synthetic/synthetic_unit.h"
#include "tests/support/testing.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

struct Slot {
  // Each call is a new process, which saves at each of these counts of trials.
  void run(std::initializer_list<u64> saves) const {
    TaskStore store(path);
    Checkpoint progress = store.load(unit);
    for (const u64 trials : saves) {
      progress.screen.trials_done = trials;
      store.note(progress);
      REQUIRE(store.save() == Saving::written);
      REQUIRE(store.save() == Saving::unchanged);
    }
  }
  u64 resumes_at() const { return TaskStore(path).load(unit).screen.trials_done; }
  void damage_newest() const { write_file(path, read_file(path, 1 << 20).substr(0, 30)); }

  testing::ScratchFolder folder;
  fs::path path = folder / "checkpoint";
  WorkUnit unit = synthetic_unit({}).unit;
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
  ++slot.unit.workload.photons.back().arrival;
  CHECK(slot.resumes_at() == 0);
}

TEST_CASE("hangs are counted across processes, and a finished task leaves nothing") {
  const Slot slot;
  slot.run({1, 2});
  CHECK(TaskStore(slot.path).count_hang() == 1U);
  CHECK(TaskStore(slot.path).count_hang() == 2U);
  TaskStore(slot.path).remove();
  CHECK(fs::is_empty(slot.folder / ""));
}

TEST_CASE("where nothing can be written, saving fails and hangs cannot be counted") {
  const Slot slot;
  for (const fs::path& path : {fs::path(), slot.folder / "missing/checkpoint"}) {
    TaskStore store(path);
    store.load(slot.unit);
    CHECK(store.save() == Saving::failed);
    CHECK_FALSE(store.count_hang());
  }
}

}  // namespace
}  // namespace spinseek
