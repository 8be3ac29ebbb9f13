// A control that does not end the process when a device stops answering.
#include <atomic>

#include "app/synthetic/synthetic_unit.h"
#include "app/task/task.h"
#include "base/error.h"
#include "tests/support/fakes.h"
#include "tests/support/testing.h"

namespace spinseek::testing {
namespace {

// It takes jobs, and never finishes one.
class HungGpu final : public Backend {
 public:
  std::string description() const override { return "the hung GPU"; }
  bool runs_unattended() const override { return true; }
  u64 memory_used() const override { return 0; }
  void load(const Workload& /*workload*/, const Pairing& /*pairing*/) override {}
  void submit(Job /*job*/) override { has_job = true; }
  bool done() override { return false; }
  void wait() override { FAIL("the driver would never return"); }
  JobResult take() override { throw std::logic_error("no job has ended"); }

  std::atomic<bool> has_job = false;
};

void run_on(HungGpu& gpu, FakeControl& control, Seconds hang_timeout) {
  run_task(synthetic_unit({}).unit, gpu, control, {{}, hang_timeout, false});
}

TEST_CASE("a hang becomes an error that names the device") {
  HungGpu gpu;
  FakeControl control;
  CHECK_THROWS_WITH_AS(run_on(gpu, control, 0.01), doctest::Contains("the hung GPU hung"),
                       MachineError);
}

TEST_CASE("a task that waits for a hung device can still be stopped") {
  HungGpu gpu;
  FakeControl control;
  control.wish = [&gpu] { return gpu.has_job ? Request::stop : Request::run; };
  CHECK_THROWS_AS(run_on(gpu, control, 0), Stopped);
}

}  // namespace
}  // namespace spinseek::testing
