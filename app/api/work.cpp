#include "app/api/work.h"

#include <set>

#include "app/folder/plan_folder.h"
#include "app/run/local_run.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

class Worker {
 public:
  Worker(const WorkRequest& request, const WorkList& list, Observer& observer)
      : request_(request), list_(list), observer_(observer), progress_(observer) {}

  // A unit that another worker holds is tried again when the rest are done, in case that one dies.
  void run(std::vector<ListedUnit> units) {
    constexpr Seconds kBetweenTries = 0.5;
    std::erase_if(units, [&](ListedUnit unit) { return attempt(unit, &Worker::is_done); });
    for (const ListedUnit unit : units) seconds_ += list_.plans()[unit.plan].unit_seconds();
    if (units.empty()) return;
    local_.emplace(request_.run, progress_);
    for (bool has_waited = false;; has_waited = true) {
      std::erase_if(units, [&](ListedUnit unit) { return attempt(unit, &Worker::finish); });
      if (units.empty()) return;
      if (!has_waited) log::info("waiting for {} that others hold", counted(units.size(), "unit"));
      platform::sleep(kBetweenTries);
    }
  }

  u64 crunched() const { return crunched_; }
  std::size_t failed_plans() const { return failed_.size(); }
  Seconds busy() const { return local_ ? local_->usage().wall : 0; }

 private:
  // Returns whether there is no more to do for the unit.
  bool attempt(ListedUnit unit, bool (Worker::*step)(ListedUnit)) {
    stop_if_cancelled(observer_);
    if (failed_.contains(unit.plan)) return true;
    if (const ListedPlan& listed = list_.plans()[unit.plan]; current_ != unit.plan) {
      plan_ = {request_.folder / listed.place, listed.summary};
      current_ = unit.plan;
    }
    try {
      return (this->*step)(unit);
    } catch (const InputError& error) {
      log::warning("{}", error.what());
      failed_.insert(unit.plan);
      return true;
    }
  }

  bool is_done(ListedUnit unit) { return plan_.stored_result(unit.number).has_value(); }

  bool finish(ListedUnit unit) {
    const std::filesystem::path result = result_path(plan_.path, unit.number);
    platform::FileLock lock(std::filesystem::path(result) += ".lock");
    if (!lock.try_take()) {
      if (std::filesystem::exists(plan_.path)) return false;
      throw InputError("{}: this folder has gone", plan_.path.string());
    }
    progress_.start_next(list_.plans()[unit.plan].unit_seconds() / seconds_);
    if (is_done(unit)) return true;
    if (!plan_.units) {
      if (std::optional<PlanFile> file = read_plan_file(plan_.path))
        plan_.units = std::move(file->units);
    }
    const WorkUnit made = plan_.unit(unit.number);
    LocalRun& local = local_.value();
    local.expect(1);
    local.run(made, result);
    ++crunched_;
    return true;
  }

  const WorkRequest& request_;
  const WorkList& list_;
  Observer& observer_;
  SharedProgress progress_;
  std::optional<LocalRun> local_;
  std::optional<std::size_t> current_;
  PlanFolder plan_;
  std::set<std::size_t> failed_;
  double seconds_ = 0;  // by the model, of the units that were unfinished at the start
  u64 crunched_ = 0;
};

}  // namespace

void work(const WorkRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  const Seconds start = system_clock().now();
  const Share share = request.share;
  if (share.index >= share.count || share.count > WorkList::kMostWorkers) {
    throw InputError("`worker`: in I/N, I counts from 0 and is below N, and N is at most {}",
                     WorkList::kMostWorkers);
  }
  request.run.check();
  const WorkList list(require_search(request.folder));
  for (const std::string& fault : list.faults()) log::warning("{}", fault);
  std::vector<ListedUnit> units;
  list.deal(share.count, [&](u32 worker, ListedUnit unit) {
    if (worker == share.index) units.push_back(unit);
  });
  log::info("{}: worker {}/{} has {} of {}", request.folder.string(), share.index, share.count,
            units.size(), counted(list.units(), "work unit"));

  Worker worker(request, list, observer);
  worker.run(std::move(units));
  log::info("crunched {} in {}, with {:.2f} s for starting up and between units",
            counted(worker.crunched(), "work unit"), format_duration(system_clock().now() - start),
            system_clock().now() - start - worker.busy());
  if (const std::size_t faults = list.faults().size() + worker.failed_plans(); faults > 0) {
    throw InputError("{}: {} could not be run, as the warnings say", request.folder.string(),
                     counted(faults, "part"));
  }
}

}  // namespace spinseek::api
