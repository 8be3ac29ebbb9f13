// The volunteer's executable: one work unit, from the client's slot to its result. Outside a slot
// it also runs the commands that check and time a machine.
#include <algorithm>
#include <cstdio>
#include <new>

#include "app/cli/program.h"
#include "app/task/watchdog.h"
#include "app/terminal/console.h"
#include "app/unit/job_file.h"
#include "app/version/version.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/platform.h"
#include "boinc/client.h"
#include "boinc/task_summary.h"
#include "boinc/volunteer_flags.h"

namespace spinseek::volunteer {
namespace {

namespace fs = std::filesystem;

// The first three are the open_name of the server's templates.
constexpr const char* kUnitName = "unit.wu";
constexpr const char* kSharedName = "shared.wu";
constexpr const char* kResultName = "result";
constexpr const char* kCheckpointName = "checkpoint";

// BOINC allows 100 such waits without progress: a working day of Remote Desktop or gaming.
constexpr int kSecondsUntilRetry = 300;

// Something that the task needs is missing now, and none of its work is wrong.
class Shortage : public Error {
 public:
  using Error::Error;
};

void log_settings(const VolunteerFlags& flags) {
  for (const std::string& warning : flags.warnings) log::warning("{}", warning);
  const PacingOptions& pacing = flags.task.pacing;
  log::info("spinseek {} with --sleepTimeFFT {} --sleepTimeKern {} --gpu-duty {}", version_number(),
            pacing.sleep_fft_microseconds, pacing.sleep_kernel_microseconds, pacing.duty_percent);
}

fs::path file_to_use(const Client& client, const char* logical_name, const char* flag,
                     const std::optional<std::string>& asked) {
  if (asked && !client.assignment()) return path_of(*asked);
  if (asked) log::warning("ignoring '{} {}': the client names the files", flag, *asked);
  return client.resolve(logical_name);
}

std::unique_ptr<Backend> open_assigned(const Client& client, const DeviceChoice& asked) {
  const std::optional<Assignment>& assignment = client.assignment();
  if (!assignment) return open_backend(asked);
  log::info("the client assigned {} CPUs and {}", assignment->cpus,
            assignment->gpu_type.empty()
                ? "no GPU"
                : fmt::format("{} GPU {}", assignment->gpu_type, assignment->gpu_number));
  std::string failures;
  for (DeviceChoice choice : assigned_choices(*assignment, asked)) {
    try {
      if (choice.backend == "opencl") client.find_opencl_device(choice);
      std::unique_ptr<Backend> backend = open_backend(choice);
      if (!failures.empty()) log::info("passed over: {}", failures);
      return backend;
    } catch (const DeviceUnavailable& error) {
      failures += (failures.empty() ? "" : "; ") + std::string(error.what());
    }
  }
  throw DeviceUnavailable("{}", failures);
}

// A driver can hang before there is any task to supervise.
std::unique_ptr<Backend> open_watched(Client& client, const VolunteerFlags& flags) {
  Watchdog watchdog(system_clock(), client, [&client](Emergency emergency, Seconds waited) {
    if (emergency == Emergency::slow_to_stop) client.leave_as_asked("stopped");
    client.retry_later(kSecondsUntilRetry, fmt::format("the GPU did not open in {:.0f} s", waited));
  });
  if (flags.task.hang_timeout > 0) watchdog.allow(10 * flags.task.hang_timeout);
  return open_assigned(client, flags.device);
}

// The back end is left open: the process ends without waiting for it.
TaskOutcome run_on_device(const WorkUnit& unit, Client& client, VolunteerFlags flags,
                          std::unique_ptr<Backend>& backend) {
  for (;;) {
    try {
      backend = open_watched(client, flags);
      return run_task(unit, *backend, client, flags.task, kCheckpointName);
    } catch (const DeviceUnavailable& error) {
      // An app version carries no FFT library, and a flag that asks for one must not stall the
      // task.
      if (flags.device.fft == FftPath::fused || !client.assignment()) throw;
      log::warning("ignoring '--fft library': {}", error.what());
      flags.device.fft = FftPath::fused;
      backend.reset();
    }
  }
}

void log_usage(const TaskUsage& usage, const std::optional<Assignment>& assignment) {
  log::info(
      "done after {:.1f} s of this run, using {:.1f}% of a core{}", usage.wall,
      100 * usage.cpu / std::max(usage.wall, 1e-3),
      assignment ? fmt::format(", where BOINC reserved {:.0f}%", 100 * assignment->cpus) : "");
  log::info("the process took at most {} MiB of memory", platform::peak_resident_bytes() >> 20);
}

void crunch_slot(Client& client, const VolunteerFlags& flags, std::unique_ptr<Backend>& backend) {
  log_settings(flags);
  const WorkUnit unit = read_unit_or_job(file_to_use(client, kUnitName, "--unit", flags.unit),
                                         client.resolve(kSharedName));
  const fs::path result_path = file_to_use(client, kResultName, "--out", flags.out);
  log::info("unit {} of the {} of search {:016x}: {} trials", unit.number, unit.search.unit_count,
            unit.search.id, unit.workload.trials());
  log::line(what_is_searched(unit));
  if (const std::optional<Result> earlier = earlier_result(unit, result_path)) {
    log::info("an earlier run has written the result; {}", best_score(*earlier));
    return;
  }
  const TaskOutcome outcome = run_on_device(unit, client, flags, backend);
  log_usage(outcome.usage, client.assignment());
  log::line(best_score(outcome.result));
  try {
    deliver(outcome.result, result_path, kCheckpointName);
  } catch (const MachineError& error) {
    throw Shortage("{}", error.what());
  }
}

int run(int argc, const char* const* argv) {
  const log::Scope messages([](log::Severity severity, std::string_view text) {
    console::show(severity, in_flags(text));
  });
  const std::vector<std::string> arguments = platform::prepare_process(argc, argv);
  if (!arguments.empty() && !arguments[0].starts_with('-') && !in_slot()) {
    return cli::run_program("spinseek_boinc", arguments);
  }
  if (arguments.size() == 1 && !in_slot()) {
    if (arguments[0] == "--help") {
      return std::fputs(usage().c_str(), stdout) < 0 ? kMachineFailure : 0;
    }
    if (arguments[0] == "--version") {
      return std::puts(version_text("spinseek_boinc").c_str()) < 0 ? kMachineFailure : 0;
    }
  }
  if (!in_slot()) platform::allow_restarts();  // in a slot, the client does that
  Client client(parse_flags(arguments).checkpoint_interval);
  // An app_config.xml overrules the web's preferences.
  std::vector<std::string> wishes = client.preferences();
  wishes.insert(wishes.end(), arguments.begin(), arguments.end());
  const VolunteerFlags flags = parse_flags(wishes);
  const platform::InterruptTrap trap;
  std::unique_ptr<Backend> backend;
  try {
    crunch_slot(client, flags, backend);
  } catch (const Stopped& stop) {
    client.leave_as_asked(stop.what());
  } catch (const DeviceTooSmall& error) {  // so that the job goes to another host at once
    client.finish(kMachineFailure, error.what());
  } catch (const DeviceUnavailable& error) {
    client.retry_later(kSecondsUntilRetry, error.what());
  } catch (const Shortage& error) {
    client.retry_later(kSecondsUntilRetry, error.what());
  } catch (const std::bad_alloc&) {
    client.retry_later(kSecondsUntilRetry, "out of memory");
  } catch (const InputError& error) {
    client.finish(kBadInput, error.what());
  } catch (const std::exception& error) {
    client.finish(kMachineFailure, error.what());
  }
  client.finish(0);
}

}  // namespace
}  // namespace spinseek::volunteer

int main(int argc, char** argv) {
  try {
    return spinseek::volunteer::run(argc, argv);
  } catch (const std::exception& error) {  // before there is a client to tell
    std::fprintf(stderr, "spinseek_boinc: %s\n", error.what());
    return spinseek::kMachineFailure;
  }
}
