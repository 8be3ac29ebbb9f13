#include "app/request/choose_plan.h"

#include <algorithm>
#include <cmath>

#include "app/plan/measure_speed.h"
#include "app/plan/tuning.h"
#include "base/error.h"
#include "base/text.h"

namespace spinseek {
namespace {

// A budget is missed if the search takes this much more or less.
constexpr double kTolerance = 0.25;
constexpr int kMostTimings = 3;

using GetBackend = std::function<Backend&()>;

SearchRequest untimed(SearchRequest request) {
  request.unit_seconds.reset();
  return request;
}

Planned choose_version_1(const SearchPhotons& source, Brief brief, const GetBackend& backend,
                         Observer& observer) {
  SearchRequest& request = brief.request;
  const DepthLimits& limits = brief.limits;
  const bool times_budget = brief.budget && !brief.budget_device;
  Depth depth = times_budget ? shallowest_depth(source, untimed(request), limits)
                : brief.budget
                    ? depth_within(source, request, limits, *brief.budget_device, *brief.budget)
                    : default_depth(source, request, limits);
  // A device's speed depends on the transform's size, so each choice is timed in its turn.
  for (int round = 0; round < (times_budget             ? kMostTimings
                               : brief.sizes_units_here ? 1
                                                        : 0);
       ++round) {
    stop_if_cancelled(observer);
    const DeviceSpeed here = measure_speed(backend(), Plan(source, untimed(request), depth));
    if (brief.sizes_units_here) request.unit_device = here;
    if (times_budget) depth = depth_within(source, request, limits, here, *brief.budget);
  }
  return {{source, request, depth}, {}};
}

void check_budget(const Plan& plan, const DeviceSpeed& speed, double spent, double budget) {
  const double seconds = plan.seconds(speed);
  if (seconds > 4 * budget) {
    throw InputError("`budget`: even the quickest useful search of this box takes {:.3g} s",
                     seconds);
  }
  if (spent + seconds > (1 + kTolerance) * budget) {
    log::warning(
        "`budget`: this takes about {:.3g} s, of which starting and planning took {:.2g} s; "
        "no quicker search is of use, or the other settings allow none",
        spent + seconds, spent);
  } else if (spent + seconds < (1 - kTolerance) * budget) {
    log::warning(
        "`budget`: this takes only about {:.3g} s; a longer search would find no fainter "
        "pulsar, or the other settings allow none",
        spent + seconds);
  }
}

// Starts from the model's speed, and chooses again while a timing shows that it was far off.
Planned spend_here(const SearchPhotons& source, const Brief& brief, const GetBackend& backend,
                   Observer& observer) {
  constexpr double kWorthChoosingAgain = 2;
  const auto spent = [&] { return brief.spent ? brief.spent() : 0; };
  constexpr double kReportSeconds = 0.2;  // and to close a GPU
  const auto left = [&] {
    return std::max(*brief.budget - spent() - kReportSeconds, *brief.budget / 4);
  };
  const Tuner tuner(source, brief.request, brief.limits);
  // What is slow to open is a GPU, so its choice is made meanwhile.
  const double left_at_first = left();
  std::optional<Depth> ready;
  if (brief.opening && brief.opening()) ready = tuner.within(kH100, left_at_first);
  const bool on_gpu = backend().runs_unattended();
  if (!on_gpu || left() < left_at_first / kWorthChoosingAgain) ready.reset();

  DeviceSpeed speed = on_gpu ? kH100 : kCpuCore;
  Depth depth;
  for (int round = 0; round < kMostTimings; ++round) {
    stop_if_cancelled(observer);
    depth = round == 0 && ready ? *ready : tuner.within(speed, left());
    const double assumed = speed.cell;
    speed = measure_speed(backend(), Plan(source, untimed(brief.request), depth),
                          std::clamp(*brief.budget / 60, kBriefTiming, 1.0));
    if (std::abs(std::log(speed.cell / assumed)) < std::log(kWorthChoosingAgain)) break;
  }
  Plan plan = tuner.fitted(depth, speed, left());
  if (!brief.is_region) check_budget(plan, speed, spent(), *brief.budget);
  return {std::move(plan), speed};
}

Planned choose_version_2(const SearchPhotons& source, Brief brief, const GetBackend& backend,
                         Observer& observer) {
  if (brief.sizes_units_here) {
    Brief whole = brief;
    whole.request = untimed(brief.request);
    whole.sizes_units_here = false;
    const Planned first = choose_version_2(source, whole, backend, observer);
    brief.request.unit_device = first.here ? *first.here : measure_speed(backend(), first.plan);
    return {{source, brief.request, first.plan.depth()}, brief.request.unit_device};
  }
  if (brief.budget && !brief.budget_device) return spend_here(source, brief, backend, observer);
  const Tuner tuner(source, brief.request, brief.limits);
  if (!brief.budget) return {{source, brief.request, tuner.default_depth()}, {}};
  const DeviceSpeed& speed = *brief.budget_device;
  Plan plan = tuner.fitted(tuner.within(speed, *brief.budget), speed, *brief.budget);
  if (!brief.is_region) check_budget(plan, speed, 0, *brief.budget);
  return {std::move(plan), {}};
}

}  // namespace

Planned choose_plan(const SearchPhotons& source, Brief brief, const GetBackend& backend,
                    Observer& observer) {
  const auto choose = brief.scoring == 1 ? choose_version_1 : choose_version_2;
  return choose(source, std::move(brief), backend, observer);
}

void check_time_taken(double budget, double planned, double taken) {
  const auto misses = [&](double seconds) { return std::abs(seconds / budget - 1) > kTolerance; };
  if (misses(planned) || !misses(taken)) return;
  log::warning(
      "`budget`: the search took {:.3g} s, and not the {:.3g} s that was planned; {}", taken,
      planned,
      taken > planned
          ? "a bright source, its last fit or other work on this machine may have slowed it"
          : "the machine was slower while it was timed, so it could go deeper");
}

}  // namespace spinseek
