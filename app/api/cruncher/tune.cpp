#include "app/api/cruncher/tune.h"

#include <algorithm>

#include "app/bench/app_config.h"
#include "app/unit/result.h"
#include "base/checks.h"
#include "base/files.h"
#include "base/outputs.h"

namespace spinseek::api {
namespace {

// Another task costs memory and doubles the wait for each result, so it must gain more than noise.
constexpr double kWorthwhileGain = 1.02;
constexpr double kLeastCpuShare = 0.05;

// Tasks on the CPU divide the cores between them.
int cores(const RunOptions& run) { return static_cast<int>(run.device_choice().threads); }
int threads_each(const RunOptions& run, int tasks) { return std::max(1, cores(run) / tasks); }

std::vector<Crowd> measure_crowds(const TuneRequest& request, const CrowdMeasurer& measure,
                                  Observer& observer) {
  std::vector<Crowd> crowds;
  for (int tasks = 1; tasks <= request.max_tasks; ++tasks) {
    stop_if_cancelled(observer);
    ProbeRequest each = request.probe;
    each.run.nthreads = threads_each(request.probe.run, tasks);
    const std::optional<Crowd> crowd = measure(tasks, each);
    if (!crowd && tasks == 1) throw MachineError("the device did not run even one task");
    if (!crowd) {
      log::warning("{} tasks at once did not run, so no more are tried", tasks);
      break;
    }
    crowds.push_back(*crowd);
    if (!crowd->on_gpu && tasks == cores(request.probe.run)) break;
  }
  return crowds;
}

// As config/plan_class_spec.xml names them.
std::string plan_class_of(const Crowd& crowd) {
  const auto names = [&](const char* word) { return crowd.device.find(word) != std::string::npos; };
  if (!crowd.on_gpu) return "spinseek_mt";
  if (!names("OpenCL")) return "spinseek_cuda";
  if (names("NVIDIA") || names("GeForce")) return "spinseek_opencl_nvidia";
  if (names("Apple M")) return "spinseek_opencl_apple_gpu";
  return names("Intel") ? "spinseek_opencl_intel_gpu" : "spinseek_opencl_amd";
}

AppConfig config_for(const Crowd& best, const TuneRequest& request) {
  AppConfig config{request.app_name, request.plan_class.value_or(plan_class_of(best)), std::nullopt,
                   0, volunteer_flags(request.probe.run)};
  if (best.on_gpu) {
    config.tasks_per_gpu = best.tasks;
    config.cpus_per_task = request.reserve_core_every > 0
                               ? cpus_to_reserve(best.tasks, request.reserve_core_every)
                               : std::clamp(best.cpu_fraction, kLeastCpuShare, 1.0);
  } else {
    const int threads = threads_each(request.probe.run, best.tasks);
    config.cpus_per_task = threads;
    config.flags.insert(config.flags.end(), {"--nthreads", std::to_string(threads)});
  }
  return config;
}

std::string edited(const std::filesystem::path& file, const AppConfig& config) {
  constexpr u64 kLongestFile = 1 << 20;
  std::error_code ignored;
  const std::string text =
      std::filesystem::is_regular_file(file, ignored) ? read_file(file, kLongestFile) : "";
  return with_file_name(file.string(), [&] { return edit_app_config(text, config); });
}

// A file that cannot be edited is found before the measuring.
void check_out(const std::filesystem::path& out, const TuneRequest& request) {
  check_outputs({{out, ".xml .txt"}, {std::filesystem::path(out) += ".old"}},
                {request.probe.unit.value_or("")});
  if (without_gz(out) != out)
    throw InputError("`out`: {}: BOINC cannot read a gzipped file", out.string());
  edited(out, {request.app_name, "", std::nullopt, 1, {}});
}

}  // namespace

void TuneRequest::check() const {
  probe.check();
  check_between("max_tasks", max_tasks, 1, 16);
  check_between("reserve_core_every", reserve_core_every, 0, 16);
}

Tuning tune(const TuneRequest& request, const CrowdMeasurer& measure, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.check();
  if (request.out) check_out(*request.out, request);
  // Before the measuring, and because a task's bad input would pass for a failing device.
  if (request.probe.unit) read_work_unit(*request.probe.unit);

  Tuning tuning;
  tuning.crowds = measure_crowds(request, measure, observer);
  for (const Crowd& crowd : tuning.crowds) {
    if (crowd.trials_per_second > kWorthwhileGain * tuning.best.trials_per_second)
      tuning.best = crowd;
  }
  tuning.app_config = edited(request.out.value_or(""), config_for(tuning.best, request));
  if (request.out) write_editable_file(*request.out, tuning.app_config);
  return tuning;
}

}  // namespace spinseek::api
