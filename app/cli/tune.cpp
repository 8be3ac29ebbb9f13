// spinseek tune: how many tasks a device should run at once, as an app_config.xml.
#include "app/api/cruncher/tune.h"

#include "app/cli/run_flags.h"
#include "app/cli/terminal_observer.h"
#include "app/cli/tune_workers.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

void print_table(const std::vector<WayOfWaiting>& ways) {
  fmt::print("| --sleepTimeFFT | --sleepTimeKern | Trials/s | Speed | CPU, % of a core |\n");
  fmt::print("| ---: | ---: | ---: | ---: | ---: |\n");
  for (const auto& [pacing, sample] : ways) {
    fmt::print("| {} | {} | {:.1f} | {:.1f}% | {:.2f} |\n", pacing.sleep_fft_microseconds,
               pacing.sleep_kernel_microseconds, sample.trials_per_second(),
               100 * sample.trials_per_second() / ways.front().sample.trials_per_second(),
               100 * sample.cpu_fraction());
  }
}

void print_table(const std::vector<Crowd>& crowds) {
  fmt::print(
      "| Tasks | Trials/s | Speed | CPU a task, % of a core | GPU buffers a task, MiB | "
      "Host memory a task, MiB |\n| ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const Crowd& crowd : crowds) {
    fmt::print(
        "| {} | {:.1f} | {:.1f}% | {:.2f} | {} | {} |\n", crowd.tasks, crowd.trials_per_second,
        100 * crowd.trials_per_second / crowds.front().trials_per_second, 100 * crowd.cpu_fraction,
        crowd.on_gpu ? crowd.gpu_bytes >> 20 : 0, crowd.host_bytes >> 20);
  }
}

struct TuneCommand {
  api::TuneRequest request;
  std::string out = "app_config.xml";
  bool waiting = false;
  bool worker = false;

  void declare(Flags& flags) {
    flags.option(
        "--out", out,
        "The file to write our entries into; what it held is also kept as FILE.old, or FILE.old2");
    flags.option("--max-tasks", request.max_tasks, "Try from 1 to this many at once");
    flags.option("--seconds", request.probe.seconds, "The length of each measurement");
    flags.option("--reserve-core-every", request.reserve_core_every,
                 "Reserve a core for a GPU's first task and another for every N further tasks; 0 "
                 "for only what they were seen to use");
    flags.option("--app-name", request.app_name, "What the project calls the application");
    flags.option("--plan-class", request.plan_class,
                 "The app version that the flags are for; default: by the device");
    flags.option("--unit", request.probe.unit, "Time this work unit, not the reference task");
    flags.flag("--waiting", waiting,
               "Instead compare the ways of waiting for the GPU, and write no file");
    declare_run(flags, request.probe.run);
    flags.group("");  // which hides what follows
    flags.flag("--worker", worker, "Be one of the tasks that another 'tune' is timing");
  }

  int run() {
    TerminalObserver terminal;
    if (worker) {
      serve_crowd(request.probe);
    } else if (waiting) {
      print_table(compare_waiting(request.probe, terminal));
    } else {
      request.out = path_of(out);
      const api::Tuning tuning = api::tune(request, measure_crowd, terminal);
      print_table(tuning.crowds);
      log::info("wrote {} for {} at a time on {}", out, counted(tuning.best.tasks, "task"),
                tuning.best.device);
    }
    return 0;
  }
};

const Command<TuneCommand> kTuneCommand(95, "tune",
                                        "Measure tasks side by side, and write an app_config.xml");

}  // namespace
}  // namespace spinseek::cli
