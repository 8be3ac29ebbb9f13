// Files of format 1 and scoring version 1, from simulated photons of a binary pulsar. Every later
// spinseek must read them, and give the same result. Once released, they are never made again.
#include "app/scoring/open.h"
#include "app/scoring/v1/checkpoint.h"
#include "app/scoring/v1/verify.h"
#include "app/task/task.h"
#include "base/files.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/scoring/v1_units.h"
#include "tests/support/fakes.h"
#include "tests/support/testing.h"

namespace spinseek::v1 {
namespace {

constexpr const char* kUnit = SAMPLES "/format-1.wu";
constexpr const char* kResult = SAMPLES "/format-1.result";
constexpr const char* kCheckpoint = SAMPLES "/format-1.checkpoint";

std::string bytes_of(const char* path) { return read_file(path, 1 << 20); }

TEST_CASE("the samples open, and survive a round trip") {
  const WorkUnit unit = own_unit(bytes_of(kUnit));
  const Result result = own_result(bytes_of(kResult));
  verify_result(result, unit);
  CHECK(result.solutions.at(0).at[kF0] == doctest::Approx(30.3).epsilon(1e-7));
  CHECK(format_result(result) == bytes_of(kResult));
  CHECK(unit_id(own_unit(format_work_unit(unit))) == result.unit_id);

  const Checkpoint checkpoint = parse_checkpoint(bytes_of(kCheckpoint), unit);
  CHECK(checkpoint.follow.stages_done > 0);
  const Checkpoint again = parse_checkpoint(format_checkpoint(checkpoint), unit);
  CHECK(again.screen.trials_done == workload_of(unit).trials());
  CHECK(again.follow.tracks == checkpoint.follow.tracks);
}

TEST_CASE("the sample unit gives the sample result, from the start and from the checkpoint") {
  const testing::ScratchFolder folder;
  write_file(folder / "resumed", bytes_of(kCheckpoint));
  for (const char* checkpoint : {"fresh", "resumed"}) {
    testing::FakeControl control;
    const TaskOutcome outcome =
        run_task(*read_work_unit(kUnit), *open_cpu_backend(2), control, {}, folder / checkpoint);
    CAPTURE(checkpoint);
    CHECK((outcome.result.file == bytes_of(kResult)));
  }
}

}  // namespace
}  // namespace spinseek::v1
