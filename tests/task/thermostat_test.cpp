#include "app/task/thermostat.h"

#include "base/files.h"
#include "tests/support/fakes.h"
#include "tests/support/testing.h"

namespace spinseek::testing {
namespace {

TEST_CASE("a pause lasts from the limit until the GPU has cooled, or the reading is lost") {
  FakeClock clock;
  std::optional<int> celsius = 60;
  Thermostat thermostat(
      clock, [&] { return celsius; }, 80);
  const auto hot_at = [&](std::optional<int> reading) {
    celsius = reading;
    clock.pass(2);
    return thermostat.too_hot();
  };
  CHECK_FALSE(hot_at(79));
  CHECK(hot_at(80));
  CHECK(hot_at(78));
  CHECK_FALSE(hot_at(77));
  CHECK_FALSE(hot_at(79));
  CHECK(hot_at(90));
  CHECK_FALSE(hot_at(std::nullopt));
}

TEST_CASE("an AMD card's temperature is that of the hottest amdgpu sensor") {
  const ScratchFolder sensors;
  const auto put = [&](const char* folder, const char* driver, const char* millidegrees) {
    std::filesystem::create_directory(sensors / folder);
    write_file(sensors / folder / "name", driver);
    write_file(sensors / folder / "temp1_input", millidegrees);
  };
  put("hwmon0", "k10temp\n", "95000\n");
  put("hwmon1", "amdgpu\n", "61000\n");
  put("hwmon2", "amdgpu\n", "72500\n");
  put("hwmon3", "amdgpu\n", "asleep\n");
  CHECK(open_thermometer("OpenCL 0: gfx1030, fused transform", sensors / "")() == 72);
  CHECK_FALSE(open_thermometer("OpenCL 0: Intel Arc, fused transform", sensors / "")());
}

}  // namespace
}  // namespace spinseek::testing
