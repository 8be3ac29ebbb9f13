#include "app/api/search.h"

#include "app/folder/report_files.h"
#include "app/merge/regions.h"
#include "app/report/wording.h"
#include "app/request/box_priors.h"
#include "app/request/describe_plan.h"
#include "app/request/plan_search.h"
#include "app/request/source.h"
#include "app/run/local_run.h"
#include "app/run/observer.h"
#include "base/parallel.h"

namespace spinseek::api {
namespace {

// A long search keeps only its first unit as a file, and makes the others in memory.
bool keeps_all_units(const PlanFolder& plan) {
  constexpr u32 kMostUnitsKept = 100;
  constexpr double kMostBytesKept = 100e6;
  const u32 units = plan.summary.units;
  return units <= kMostUnitsKept && units * plan.unit_bytes() <= kMostBytesKept;
}

// Returns once the device is free. The last units may then still be in their follow-up.
std::future<Findings> crunch_plan(const PlanFolder& plan, LocalRun& local) {
  const bool is_stored = !plan.path.empty();
  const bool keeps_all = is_stored && keeps_all_units(plan);
  local.expect(plan.summary.units);
  Merger merger;
  std::deque<std::pair<std::shared_future<TaskOutcome>, std::string>> started;
  const auto merge_all_but = [](std::size_t left, Merger& into, decltype(started)& units) {
    for (; units.size() > left; units.pop_front())
      into.add(units.front().first.get().result, units.front().second);
  };
  for (u32 number = 0; number < plan.summary.units; ++number) {
    const std::filesystem::path path = result_path(plan.path, number);
    auto writing = in_background([&] {
      if (keeps_all || (is_stored && number == 0)) plan.write_unit(number);
    });
    if (const std::optional<Result> result = plan.stored_result(number)) {
      local.skip(path);
      merger.add(*result, path.string());
    } else {
      started.emplace_back(local.start(plan.unit(number), is_stored ? path : ""), path.string());
      merge_all_but(local.most_behind(), merger, started);
    }
    writing.get();
  }
  return std::async(std::launch::deferred, [=]() mutable {
    merge_all_but(0, merger, started);
    return merger.findings();
  });
}

// The verdict so far is written after each region, since a search by regions is often stopped
// early. That goes on beside the next regions, for a fit can take longer than they do.
Findings crunch_regions(const PlannedSearch& search, const std::filesystem::path& folder,
                        const Provenance& provenance, LocalRun& local, SharedProgress& progress,
                        const std::function<Outcome(const Findings&)>& judge_so_far) {
  const std::vector<Region>& regions = search.regions.value().regions;
  std::vector<RegionPart> parts;
  for (const PlanFolder& plan : search.plans) parts.push_back({plan.summary.units});
  Findings whole;
  const auto take_in = [&](std::size_t i, Findings found, bool gives_verdict) {
    parts[i].findings = std::move(found);
    const bool was_found = whole.detected();
    whole = join_regions(search.id, regions, parts);
    if (!gives_verdict) return;
    const Outcome so_far = judge_so_far(whole);
    if (whole.detected() && !was_found) {
      log::info(
          "{} The search goes on; if it is stopped, 'merge' on its folder writes the par file.",
          format_verdict(so_far));
    }
    if (!folder.empty()) write_interim_report(so_far, folder, provenance);
  };

  std::future<void> taking_in;
  for (std::size_t i = 0; i < search.plans.size(); ++i) {
    const std::size_t done_before = local.units_already_done();
    progress.start_next(regions[i].share);
    std::future<Findings> found = crunch_plan(search.plans[i], local);
    // After a region that an earlier run finished, the folder's verdict may know more than this.
    const bool gives_verdict =
        i + 1 < search.plans.size() &&
        local.units_already_done() < done_before + search.plans[i].summary.units;
    if (taking_in.valid() && has_ended(taking_in)) taking_in.get();  // It may have failed.
    taking_in = in_background([&take_in, i, gives_verdict, found = std::move(found),
                               earlier = std::move(taking_in)]() mutable {
      if (earlier.valid()) earlier.get();
      take_in(i, found.get(), gives_verdict);
    });
    if (local.most_behind() == 0) taking_in.wait();
  }
  local.close_device();
  taking_in.get();
  return whole;
}

// The last fit uses the photons that were searched, which an earlier run may have read.
std::vector<Photon> searched_photons(const PlanFolder& plan, const Source& source) {
  if (plan.units) return all_photons(plan.units->blank);
  const std::optional<WorkUnit> unit = any_unit_in(plan.path, plan.summary.id);
  return unit ? all_photons(*unit) : source.photons.photons();
}

}  // namespace

Report search(const PlanRequest& request, Observer& observer, const std::string& command) {
  const log::Scope messages = listen(observer);
  request.check();
  const ThreadAllowance threads(request.run.threads());
  const StopScope stops([&] { return observer.cancelled(); });
  catalogued_pulsars();  // A bad table is refused before any time is spent.
  std::optional<OutputFolder> out;
  if (request.out) out.emplace(*request.out, request.inputs(), observer);
  const std::filesystem::path folder = request.out.value_or("");

  const Seconds start = system_clock().now();
  DeviceChoice devices = request.run.device_choice();
  devices.all_gpus = true;
  OpeningBackend opening(devices);
  SharedProgress progress(observer);
  std::optional<LocalRun> opened;
  const auto local = [&]() -> LocalRun& {
    return opened ? *opened : opened.emplace(request.run, opening.take(), progress);
  };
  const Machine machine{[&]() -> Backend& { return local().backend(); },
                        [&] { return system_clock().now() - start; },
                        [&] { return opening.under_way(); }};

  const Source source = read_source(request);
  stop_if_cancelled(observer);
  const PlannedSearch search = plan_search(request, source, out, machine, observer);
  local();  // A device that will not open is refused before anything is written.
  if (out) search.store(*out, observer);

  Provenance provenance = provenance_of(request.photons, source.origin, command);
  provenance.photons = &source.photons.list();
  if (const auto named = named_source(request.box)) provenance.energy_flux = named->energy_flux;
  const std::vector<Photon> photons = searched_photons(search.plans.front(), source);
  std::optional<Judge> judge;
  const auto judged = [&](const Findings& found, double seconds) {
    if (!judge) judge = judge_for(photons, found.search);
    return judge->judge(found, seconds);
  };
  Findings findings;
  if (search.regions) {
    provenance.population = search.regions->population;
    findings = crunch_regions(search, folder, provenance, local(), progress,
                              [&](const Findings& found) { return judged(found, 0); });
  } else {
    progress.start_next(1);
    std::future<Findings> found = crunch_plan(search.plans.front(), local());
    local().close_device();
    findings = found.get();
  }
  if (const std::size_t done = local().units_already_done(); done > 0) {
    log::info("resumed: {} of {} work units were already done", done, findings.search.unit_count);
  }

  Outcome outcome = judged(findings, refining_seconds(request.budget.value_or(0)));
  Report report = conclude(std::move(outcome), judge.value().photons(), folder, provenance);
  if (request.budget && search.planned_end) {
    check_time_taken(*request.budget, *search.planned_end, machine.spent());
  }
  return report;
}

}  // namespace spinseek::api
