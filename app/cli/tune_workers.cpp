#include "app/cli/tune_workers.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <sstream>
#include <thread>

#include "app/bench/app_config.h"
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

std::vector<std::string> worker_command(const ProbeRequest& request) {
  const RunOptions& run = request.run;
  std::vector<std::string> words = volunteer_flags(run);
  words.insert(words.begin(),
               {"tune", "--worker", fmt::format("--seconds={}", request.seconds),
                "--backend=" + run.backend, fmt::format("--nthreads={}", run.nthreads)});
  if (run.device) words.push_back(fmt::format("--device={}", *run.device));
  if (request.unit) words.push_back("--unit=" + request.unit->string());
  return words;
}

class Worker final : public Observer {
 public:
  void dismiss() { dismissed_ = true; }

  void message(log::Severity severity, std::string_view text) override { show_(severity, text); }
  bool cancelled() override { return dismissed_; }
  void stuck(Emergency emergency, const std::string& reason) override {
    if (emergency != Emergency::slow_to_stop) log::info("spinseek: {}", reason);
    std::_Exit(kMachineFailure);
  }

 private:
  log::Listener show_ = log::listener();
  std::atomic<bool> dismissed_ = false;
};

}  // namespace

std::optional<Crowd> measure_crowd(int tasks, const ProbeRequest& each) {
  std::deque<platform::Child> children;
  for (int i = 0; i < tasks; ++i) children.emplace_back(worker_command(each));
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

void serve_crowd(const ProbeRequest& request) {
  const auto worker = std::make_shared<Worker>();
  const auto ready = [&](const std::string& device) {
    say(console::printable(device));
    if (!hear()) return false;
    std::thread([worker] {
      hear();
      worker->dismiss();
    }).detach();
    return true;
  };
  const auto timed = [](const Crowd& own) {
    say(fmt::format("{} {} {} {} {:d}", own.trials_per_second, own.cpu_fraction, own.gpu_bytes,
                    own.host_bytes, own.on_gpu));
  };
  join_crowd(request, ready, timed, *worker);
}

}  // namespace spinseek::cli
