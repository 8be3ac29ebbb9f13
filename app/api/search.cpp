#include "app/api/search.h"

#include "app/folder/search_folder.h"
#include "app/merge/regions.h"
#include "app/plan/measure_speed.h"
#include "app/report/wording.h"
#include "app/request/planning.h"
#include "app/request/provenance.h"
#include "app/request/regional_plan.h"
#include "app/run/local_run.h"
#include "app/run/opening_backend.h"
#include "app/run/shared_progress.h"

namespace spinseek::api {
namespace {

Findings crunch_all(const Plan& plan, const std::optional<std::filesystem::path>& out,
                    LocalRun& local) {
  const u32 units = plan.search().unit_count;
  std::optional<SearchFolder> folder;
  if (out) folder.emplace(*out, plan);

  local.expect(units);
  Merger merger;
  for (u32 number = 0; number < units; ++number) {
    if (folder) {
      const std::filesystem::path result = folder->result_path(number);
      merger.add(local.run(folder->unit(number), result), result.string());
    } else {
      merger.add(local.run(plan.unit(number)).result, fmt::format("unit {}", number));
    }
  }
  return merger.findings();
}

DeviceChoice all_devices_of(const RunOptions& run) {
  DeviceChoice choice = run.device_choice();
  choice.all_gpus = true;
  return choice;
}

// One run of a search, from its photons to its findings.
class SearchRun {
 public:
  SearchRun(const PlanRequest& request, Observer& observer, const std::string& command)
      : request_(request),
        opening_(all_devices_of(request.run)),
        progress_(observer),
        source_(read_source(request, observer)),
        provenance_(provenance_of(request.photons, source_.origin, command)) {}

  Report report() {
    Findings findings = request_.box.has_regions() ? search_regions() : search_box();
    if (const std::size_t done = local().units_already_done(); done > 0)
      log::info("resumed: {} of {} work units were already done", done, findings.search.unit_count);
    local_.reset();
    Report made = make_report(std::move(findings), photons_, request_.out, provenance_);
    if (request_.budget && planned_) check_time_taken(*request_.budget, *planned_, spent());
    return made;
  }

 private:
  LocalRun& local() {
    if (!local_) local_.emplace(request_.run, opening_.take(), progress_);
    return *local_;
  }

  double spent() const { return system_clock().now() - start_; }

  Findings search_box() {
    const auto [plan, here] =
        plan_for(request_, source_.target, source_.photons, machine_, progress_);
    describe(plan, here ? *here : measure_speed(local().backend(), plan));
    photons_ = plan.photons();
    progress_.start_next(1);
    if (here && !model_named(request_.budget_device.value_or("this")))
      planned_ = spent() + plan.seconds(*here);
    return crunch_all(plan, request_.out, local());
  }

  Findings search_regions() {
    RegionalPlan regional(request_, source_, machine_, progress_);
    const RegionsFile& file = regional.file();
    provenance_.population = file.population;
    std::vector<std::optional<Findings>> parts(file.regions.size());
    Findings whole;
    for (std::size_t i = 0; i < file.searched(); ++i) {
      const Plan plan = regional.plan(i).plan;
      if (i == 0) photons_ = plan.photons();
      progress_.start_next(file.regions[i].share);
      parts[i] = crunch_all(plan, regional.folder(i), local());
      const bool was_found = whole.detected();
      whole = join_regions(file.id, file.regions, parts);
      if (i + 1 == file.searched()) break;
      if (whole.detected() && !was_found)
        log::info("{} The search goes on; if it is stopped, 'merge' on its folder fits that.",
                  verdict(whole));
      if (request_.out) write_interim_report(whole, *request_.out, provenance_);
    }
    if (local().units_already_done() == 0 && !model_named(request_.budget_device.value_or("this")))
      regional.warn_if_budget_missed(spent());
    return whole;
  }

  Seconds start_ = system_clock().now();
  const PlanRequest& request_;
  OpeningBackend opening_;
  SharedProgress progress_;
  Source source_;
  Provenance provenance_;
  std::optional<LocalRun> local_;
  Machine machine_{[this]() -> Backend& { return local().backend(); }, [this] { return spent(); },
                   [this] { return opening_.under_way(); }};
  std::vector<Photon> photons_;
  std::optional<Seconds> planned_;  // from the start, if this machine was timed for it
};

}  // namespace

Report search(const PlanRequest& request, Observer& observer, const std::string& command) {
  const log::Scope messages = listen(observer);
  return SearchRun(request, observer, command).report();
}

}  // namespace spinseek::api
