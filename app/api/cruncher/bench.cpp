#include "app/api/cruncher/bench.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/bench/probe.h"
#include "app/plan/request.h"
#include "app/run/local_run.h"
#include "base/checks.h"
#include "kernels/devices.h"

namespace spinseek::api {
namespace {

ReferenceShape shape_of(const BenchRequest& request) {
  return {static_cast<u32>(request.photons), static_cast<u32>(request.log2_cells),
          static_cast<u32>(request.f1_steps), static_cast<u32>(request.templates),
          request.isolated};
}

// A task ends only when its last result is back, so the device is drained when the clock stops.
Timing time_task(LocalRun& local, const WorkUnit& unit) {
  local.expect(1);
  const TaskOutcome outcome = local.run(unit);
  const Backend& backend = local.backend();
  return {backend.description(), unit.workload.trials(),
          outcome.usage,         backend.runs_unattended() ? backend.memory_used() : 0,
          outcome.result.file,   backend.runs_unattended(),
          backend.variant(),     backend.driver()};
}

// Times the whole shape if that fits the time, and else cuts it to the largest part that does. The
// smaller runs that find out also warm the device up.
Timing time_part(LocalRun& local, ReferenceShape& part, Seconds seconds,
                 WorkUnit (*make_unit)(const ReferenceShape&)) {
  constexpr u64 kGrowth = 16;
  local.options().log_pacing = false;
  const ReferenceShape whole = part;
  const u64 all = u64{whole.templates} * whole.f1_count;
  for (u64 trials = 1;;) {
    part.f1_count = std::min<u64>(trials, whole.f1_count);
    part.templates = trials / part.f1_count;
    Timing timing = time_task(local, make_unit(part));
    const auto fit = static_cast<u64>(std::min(1e6 * seconds / timing.microseconds(), 1e18));
    if (trials == all || fit < 2 * trials) return timing;
    trials = fit >= all ? all : std::min({fit, kGrowth * trials, all});
  }
}

Timing time_path(const BenchRequest& request, const DeviceChoice& choice, Observer& observer,
                 WorkUnit (*make_unit)(const ReferenceShape&) = reference_unit) {
  LocalRun local(request.run, choice, observer);
  ReferenceShape shape = shape_of(request);
  return time_part(local, shape, request.seconds, make_unit);
}

// Each run leaves out one more stage, and the differences are the stages' times.
SearchTiming time_search(const BenchRequest& request, bool isolated, const Timing& reference,
                         LocalRun& local) {
  constexpr Seconds kLongEnough = 3;
  ReferenceShape shape = shape_of(request);
  shape.photons = std::min(2 * shape.photons, 2 * ReferenceShape{}.photons);
  shape.isolated = isolated;
  const Timing whole =
      time_part(local, shape, std::min(request.seconds, kLongEnough), deep_search_unit);

  WorkUnit unit = deep_search_unit(shape);
  const auto seconds = [&] { return time_task(local, unit).usage.wall; };
  PlannedCascade& cascade = unit.method.cascade;
  unit.followed = 0;
  const double with_cascade = seconds();
  cascade.stages.resize(1);
  cascade.stages[0].threshold = SS_HIGHEST_LEVEL;
  const double with_first_stage = seconds();
  cascade.entry = cascade.bright;
  const double screen = seconds();
  return {
      isolated ? "isolated" : "binary",
      whole,
      {{"screen", screen, 1e-6 * reference.microseconds() * static_cast<double>(whole.trials)},
       {"cascade", std::max(with_cascade - screen, 0.0), std::max(with_first_stage - screen, 0.0)},
       {"follow_up", std::max(whole.usage.wall - with_cascade, 0.0), 0}}};
}

std::vector<Timing> time_variants(BenchRequest request, const Workload& workload,
                                  Observer& observer) {
  constexpr Seconds kLongEnough = 3;
  request.seconds = std::min(request.seconds, kLongEnough);
  DeviceChoice choice = request.run.device_choice();
  std::vector<Timing> timings;
  for (const std::string& name : open_backend(choice)->variants(workload, Pairing(workload))) {
    choice.variant = name;
    try {
      timings.push_back(time_path(request, choice, observer));
    } catch (const DeviceUnavailable& error) {
      log::info("Leaving out variant {}: {}", name, error.what());
    }
  }
  return timings;
}

}  // namespace

void BenchRequest::check() const {
  check_between("photons", photons, 100, 150'000);
  check_between("log2_cells", log2_cells, kMinLog2Cells, kMaxLog2Cells);
  check_between("f1_steps", f1_steps, 1, kMaxF1Steps);
  check_between("templates", templates, 1, 10'000'000);
  check_between("seconds", seconds, 0.001, 86400);
  check_choice("baseline", baseline, "same|cuda|opencl|none");
  check_choice("variant", variant, fmt::format("auto|{}", fmt::join(kVariantNames, "|")));
  if (variant != "auto" && run.fft != "fused") {
    throw InputError("`variant`: only the fused transform has variants");
  }
  run.check();
}

Benchmark bench(const BenchRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.check();
  const Workload workload = reference_workload(shape_of(request));
  check_limits(workload);
  Benchmark times;
  times.task_trials = workload.trials();
  times.pairs = count_pairs(workload.photons, workload.window);
  log::info("Task: {} photons, {} pairs, 2^{} frequencies, {} spin-downs, {} {}", request.photons,
            times.pairs, request.log2_cells, request.f1_steps, request.templates,
            request.isolated ? "sky positions" : "orbits");

  if (request.survey_card) {
    times.selftest = selftest(request.run, observer);
    times.variants = time_variants(request, workload, observer);
  }

  DeviceChoice choice = request.run.device_choice();
  choice.variant = request.variant == "auto" ? "" : request.variant;
  choice.all_gpus = request.all_gpus;
  times.fused = time_path(request, choice, observer);

  const SearchRequest defaults;
  times.default_band_covered = kPlainDepth.band_fraction / kPlainDepth.oversample;
  times.default_followed = defaults.followed;
  if (!request.skip_defaults)
    times.defaults = time_path(request, choice, observer, default_search_unit);
  if (!request.skip_searches) {
    LocalRun local(request.run, choice, observer);
    for (const bool isolated : {true, false})
      times.searches.push_back(time_search(request, isolated, times.fused, local));
  }

  choice.fft = FftPath::library;
  choice.variant.clear();
  if (request.baseline != "same") choice.backend = request.baseline;
  if (request.baseline == "same" && !times.fused.on_gpu) {
    log::line("The CPU's library recipe needs FFTW, so it is a separate program: cpu_baseline");
  } else if (request.baseline != "none") {
    try {
      times.library = time_path(request, choice, observer);
    } catch (const DeviceUnavailable& error) {
      if (request.baseline != "same") throw;
      log::warning("leaving out the library recipe: {}", error.what());
      return times;
    }
    if (times.library->trials == times.fused.trials &&
        times.library->result != times.fused.result) {
      throw MachineError("the two paths gave different results, so the device is probably faulty");
    }
  }
  return times;
}

}  // namespace spinseek::api
