#include "app/cli/tune_probe.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <sstream>
#include <thread>

#include "app/terminal/console.h"
#include "base/error.h"
#include "base/log.h"
#include "base/platform.h"

namespace spinseek::cli {
namespace {

void say(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

// False at the end of the input.
bool hear() {
  int next = 0;
  while (next != '\n' && next != EOF) next = std::getchar();
  return next != EOF;
}

}  // namespace

void Sample::operator+=(const Sample& other) {
  trials += other.trials;
  usage.wall += other.usage.wall;
  usage.cpu += other.usage.cpu;
}

Probe::Probe(const RunFlags& flags, const WorkUnit& unit, Seconds duration)
    : backend_(open_backend(flags.device_choice())),
      options_(flags.task),
      unit_(unit.first_trials(1)) {
  options_.log_pacing = false;
  const auto all = static_cast<double>(unit.workload().trials());
  run({});  // which may compile kernels
  Sample sample = run({});
  while (sample.usage.wall < duration / 16 && sample.trials < all) {
    unit_ = unit.first_trials(static_cast<u64>(8 * sample.trials));
    sample = run({});
  }
  unit_ = unit.first_trials(static_cast<u64>(std::min(all, duration * sample.trials_per_second())));
}

Sample Probe::run(const PacingOptions& pacing) {
  options_.pacing = pacing;
  return {static_cast<double>(unit_->workload().trials()),
          run_task(*unit_, *backend_, *this, options_).usage};
}

void Probe::abandon(Emergency emergency, const std::string& reason) {
  if (emergency != Emergency::slow_to_stop) log::info("spinseek: {}", reason);
  std::_Exit(kMachineFailure);
}

std::optional<Crowd> measure_crowd(int tasks, const std::vector<std::string>& arguments) {
  std::deque<platform::Child> children;
  for (int i = 0; i < tasks; ++i) children.emplace_back(arguments);
  Crowd crowd;
  crowd.tasks = tasks;
  for (const platform::Child& child : children) {
    const std::optional<std::string> device = child.read_line();
    if (!device) return std::nullopt;
    crowd.device = *device;
  }
  for (const platform::Child& child : children) child.write_line("go");
  for (const platform::Child& child : children) {
    std::istringstream line(child.read_line().value_or(""));
    Crowd one;
    if (!(line >> one.trials_per_second >> one.cpu_fraction >> one.gpu_bytes >> one.host_bytes >>
          crowd.on_gpu)) {
      return std::nullopt;
    }
    crowd.trials_per_second += one.trials_per_second;
    crowd.cpu_fraction = std::max(crowd.cpu_fraction, one.cpu_fraction);
    crowd.gpu_bytes = std::max(crowd.gpu_bytes, one.gpu_bytes);
    crowd.host_bytes = std::max(crowd.host_bytes, one.host_bytes);
  }
  for (platform::Child& child : children) child.close_input();
  for (const platform::Child& child : children) child.read_line();  // until it has ended
  return crowd;
}

void serve_crowd(const RunFlags& flags, const WorkUnit& unit, Seconds duration) {
  const auto probe = std::make_shared<Probe>(flags, unit, duration);
  say(console::printable(probe->backend().description()));
  if (!hear()) return;
  std::thread([weak = std::weak_ptr(probe)] {
    hear();
    if (const auto alive = weak.lock()) alive->stop();
  }).detach();

  try {
    // The speed counts the gaps between tasks, because the other tasks make use of them.
    const Seconds start = system_clock().now();
    Sample total;
    while (total.usage.wall < 0.75 * duration) total += probe->run(flags.task.pacing);
    say(fmt::format("{} {} {} {} {:d}", total.trials / (system_clock().now() - start),
                    total.cpu_fraction(), probe->backend().memory_used(),
                    platform::peak_resident_bytes(), probe->backend().runs_unattended()));
    // The others are still being timed, and must not have the device to themselves.
    for (;;) probe->run(flags.task.pacing);
  } catch (const Stopped&) {
    return;
  }
}

}  // namespace spinseek::cli
