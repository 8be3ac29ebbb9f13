#include "boinc/volunteer_flags.h"

#include <iterator>
#include <random>
#include <sstream>

#include "boinc/assignment.h"
#include "tests/support/testing.h"

namespace spinseek::volunteer {
namespace {

VolunteerFlags parse(const std::string& line) {
  std::istringstream words(line);
  return parse_flags(std::vector<std::string>(std::istream_iterator<std::string>(words), {}));
}

TEST_CASE("the sleep flags work as volunteers type them") {
  VolunteerFlags flags = parse("--sleepTimeKern 2000 --sleepTimeFFT 10000");
  CHECK(flags.task.pacing.sleep_kernel_microseconds == 2000);
  CHECK(flags.task.pacing.sleep_fft_microseconds == 10000);
  for (const char* line : {"--sleepTimeFFT -20", "--sleepTimeFFT=-20", "-sleeptimefft -20",
                           "--sleepTimeFFT 5 --sleepTimeFFT -20"}) {
    flags = parse(line);
    CHECK(flags.task.pacing.sleep_fft_microseconds == -20);
    CHECK(flags.task.pacing.sleep_kernel_microseconds == kDefaultSleepMicroseconds);
    CHECK(flags.warnings.empty());
  }
}

TEST_CASE("a mistake costs one warning, and the flags after it still count") {
  for (const std::string mistake :
       {"--f0 30", "--verbose", "stray", "--sleepTimeFFT", "--sleepTimeFFT 1.5",
        "--sleepTimeFFT 99999999999", "--gpu-duty 0", "--gpu-duty 50%", "--nthreads -1",
        "--backend cuda|cpu", "--backend=", "--hang-timeout nan", "--variant fp16-byte", "--",
        "sleepTimeFFT 7"}) {
    const VolunteerFlags flags = parse(mistake + " --sleepTimeKern 7");
    CAPTURE(mistake);
    REQUIRE(flags.warnings.size() == 1);
    CHECK(flags.warnings[0].starts_with("ignoring '" + mistake + "'"));
    CHECK(flags.task.pacing.sleep_kernel_microseconds == 7);
    CHECK(flags.task.pacing.sleep_fft_microseconds == kDefaultSleepMicroseconds);
    CHECK(flags.task.pacing.duty_percent == 100);
  }
}

TEST_CASE(
    "every run flag of the command line works, and only a good interval replaces the client's") {
  const VolunteerFlags flags = parse(
      "--backend OpenCL --device 2 --nthreads 3 --fft library --gpu-memory 5 --gpu-duty 40 "
      "--gpu-max-temp 70 --hang-timeout 2.5 --checkpoint-interval 0 --memory_size_mb 900");
  CHECK(flags.warnings.empty());
  CHECK(flags.device.backend == "opencl");
  CHECK((flags.device.number == 2 && flags.device.threads == 3));
  CHECK((flags.device.fft == FftPath::library && flags.device.memory_limit == 5 << 20));
  CHECK((flags.task.pacing.duty_percent == 40 && flags.task.gpu_max_celsius == 70));
  CHECK((flags.task.hang_timeout == 2.5 && flags.checkpoint_interval == 0.0));
  CHECK(!parse("--checkpoint-interval -1").checkpoint_interval);
}

TEST_CASE("no jumble of words throws, or leaves a setting out of range") {
  const std::vector<std::string> words{
      "--gpu-duty", "--nthreads", "--sleepTimeFFT=", "-",       "=", "", "-1",
      "1e99",       "50",         "2000000",         "\xff\xfe"};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::string> line(random() % 8);
    for (std::string& word : line) word = words[random() % words.size()];
    const VolunteerFlags flags = parse_flags(line);
    CHECK((flags.task.pacing.duty_percent == 50 || flags.task.pacing.duty_percent == 100));
    CHECK(flags.device.threads <= 50);
  }
}

std::string chosen(const Assignment& assignment, const std::string& line) {
  std::string text;
  for (const DeviceChoice& choice : assigned_choices(assignment, parse(line).device)) {
    text += choice.backend + (choice.number ? std::to_string(*choice.number) : "") + " ";
  }
  return text;
}

TEST_CASE("no flag takes a GPU that the client did not assign") {
  CHECK(chosen({"NVIDIA", 3, 0.1}, "") == "cuda3 opencl ");
  CHECK(chosen({"NVIDIA", 3, 0.1}, "--device 0") == "cuda3 opencl ");
  CHECK(chosen({"NVIDIA", 3, 0.1}, "--backend opencl") == "opencl ");
  CHECK(chosen({"NVIDIA", 3, 0.1}, "--backend cpu") == "cpu ");
  CHECK(chosen({"NVIDIA", -1, 0.1}, "--device 2") == "cuda2 opencl ");
  CHECK(chosen({"ATI", 1, 0.1}, "--backend cuda") == "opencl ");
  CHECK(chosen({"", -1, 4}, "--backend cuda --device 1") == "cpu ");
}

TEST_CASE("the memory is the job's, unless a flag says, and never over the client's limit") {
  const auto megabytes = [](u64 bound, u64 limit, const char* line) {
    const Assignment assignment{"", -1, 4, "", bound << 20, limit << 20};
    return assigned_choices(assignment, parse(line).device).front().host_memory >> 20;
  };
  CHECK(megabytes(500, 2000, "") == 500);
  CHECK(megabytes(500, 2000, "--memory_size_mb 900") == 900);
  CHECK(megabytes(500, 2000, "--memory_size_mb 9000") == 2000);
  CHECK(megabytes(500, 0, "--memory_size_mb -1") == 500);
  CHECK(megabytes(0, 2000, "") == 2000);
}

TEST_CASE("threads are the assigned cores, and at least one, unless a flag says") {
  CHECK(assigned_choices({"", -1, 5}, parse("").device).front().threads == 5);
  CHECK(assigned_choices({"", -1, 0.05}, {}).front().threads == 1);
  CHECK(assigned_choices({"", -1, 4}, parse("--nthreads 2").device).front().threads == 2);
}

}  // namespace
}  // namespace spinseek::volunteer
