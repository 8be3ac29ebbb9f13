#include "app/api/survey.h"

#include <algorithm>
#include <fstream>
#include <mutex>

#include "app/api/merge.h"
#include "app/api/plan.h"
#include "app/api/search.h"
#include "app/folder/plan_folder.h"
#include "app/folder/regions_file.h"
#include "app/request/source_table.h"
#include "app/run/shared_progress.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;
using Step = SurveyRequest::Step;

// Keeps a source's messages in its log, and passes on only its warnings.
class SourceLog final : public SharedProgress {
 public:
  SourceLog(Observer& whole, const fs::path& folder, SourceOutcome& outcome)
      : SharedProgress(whole), file_(folder / "log.txt", std::ios::app), outcome_(outcome) {}

  void message(log::Severity severity, std::string_view text) override {
    const std::lock_guard lock(mutex_);
    const bool warns = severity == log::Severity::warning;
    file_ << (warns ? "warning: " : "") << text << '\n' << std::flush;
    if (!warns) return;
    outcome_.warnings.emplace_back(text);
    SharedProgress::message(severity, fmt::format("{}: {}", outcome_.name, text));
  }

 private:
  std::mutex mutex_;
  std::ofstream file_;
  SourceOutcome& outcome_;
};

bool has_any_plan(const fs::path& folder) {
  std::error_code ignored;
  return has_regions_file(folder) || fs::exists(folder / "plan.json", ignored);
}

// The folders that hold results of a source's plan, or of its regions' plans.
std::vector<ResultInput> result_folders(const fs::path& folder,
                                        const std::optional<fs::path>& by_id) {
  const bool has_regions = has_regions_file(folder);
  const u32 plans = has_regions ? read_regions_file(folder).searched() : 1;
  std::vector<ResultInput> folders;
  const auto offer = [&](const fs::path& some) {
    if (!files_in(some, ".result").empty()) folders.emplace_back(some);
  };
  for (u32 i = 0; i < plans; ++i) {
    const fs::path own = has_regions ? region_folder(folder, i) : folder;
    offer(own);
    if (const std::optional<SavedPlan> saved = read_saved_plan(own); saved && by_id)
      offer(*by_id / fmt::format("{:016x}", saved->id));
  }
  return folders;
}

class SurveyRun {
 public:
  SurveyRun(const SurveyRequest& request, Observer& observer)
      : request_(request), progress_(observer), left_(request.budget.value_or(0)) {
    for (const SurveySource& source : request.sources) {
      report_.sources.push_back({source.name, "sources/" + folder_name(source.name)});
      const std::size_t i = report_.sources.size() - 1;
      if (!source.fault.empty() && request.step != Step::merge) {
        fail(i, source.fault);
      } else if (request.step == Step::merge || attempt(i, [&] { check(i); })) {
        queue_.push_back(i);
        shares_ += share_of(i);
      }
    }
    all_shares_ = shares_;
  }

  SurveyReport run() {
    make_folder(request_.out);
    // An earlier run's table stays until every source that it began has its verdict again.
    const auto has_begun = [&](std::size_t i) { return has_any_plan(folder(i)); };
    const std::size_t begun =
        std::stable_partition(queue_.begin(), queue_.end(), has_begun) - queue_.begin();
    for (std::size_t done = 0; done < queue_.size(); ++done) {
      if (done >= begun) write_tables();
      stop_if_cancelled(progress_);
      const std::size_t i = queue_[done];
      progress_.start_next(1.0 / static_cast<double>(queue_.size()));
      const Seconds budget = budget_for(i);
      const Seconds start = system_clock().now();
      if (attempt(i, [&] { take_step(i, budget); }))
        log::info("{}: {}", report_.sources[i].name, report_.sources[i].summary);
      if (share_of(i) > 0) left_ -= done < begun ? budget : system_clock().now() - start;
      shares_ -= share_of(i);
    }
    write_tables();
    return std::move(report_);
  }

 private:
  fs::path folder(std::size_t i) const { return request_.out / report_.sources[i].folder; }

  double share_of(std::size_t i) const {
    return request_.sources[i].request.budget ? 0 : request_.sources[i].share;
  }

  // Here and now, a source gets its share of the time that is left, but at least half of its first.
  Seconds budget_for(std::size_t i) const {
    const Seconds first = request_.budget.value_or(0) * share_of(i) / all_shares_;
    const auto& device = request_.sources[i].request.budget_device;
    if (request_.step != Step::search || device.value_or("this") != kThisDevice) return first;
    return std::max(left_ * share_of(i) / std::max(shares_, share_of(i)), first / 2);
  }

  PlanRequest request_of(std::size_t i, Seconds budget) const {
    PlanRequest request = request_.sources[i].request;
    if (request_.budget && !request.budget) request.budget = budget;
    request.out = folder(i);
    return request;
  }

  // Most mistakes show before any time is spent.
  void check(std::size_t i) const {
    const PlanRequest request = request_of(i, request_.budget.value_or(0));
    request.check();
    const ReadOptions* options = files_behind(request.photons);
    if (options == nullptr) return;
    for (const std::string& file : expand_file_lists(options->files)) {
      std::error_code ignored;
      if (!fs::exists(path_of(file), ignored)) throw InputError("{}: there is no such file", file);
    }
  }

  void take_step(std::size_t i, Seconds budget) {
    SourceOutcome& outcome = report_.sources[i];
    const std::size_t sources = report_.sources.size();
    make_folder(folder(i));
    SourceLog heard(progress_, folder(i), outcome);
    heard.start_next(1);
    if (request_.step == Step::search) {
      outcome.take(search(request_of(i, budget), heard, request_.command).findings, sources);
      return;
    }
    if (request_.step == Step::plan) plan(request_of(i, budget), heard);
    if (!has_any_plan(folder(i)))
      throw InputError("{}: it has no plan; 'survey --plan' would say why", folder(i).string());
    const std::vector<ResultInput> results = result_folders(folder(i), request_.results);
    if (results.empty()) {
      outcome.summary = "It is planned, and has no result yet.";
      return;
    }
    outcome.take(merge({results, {}, folder(i), folder(i), request_.command}, heard).findings,
                 sources);
  }

  template <class Work>
  bool attempt(std::size_t i, Work work) {
    try {
      work();
      return true;
    } catch (const Stopped&) {
      throw;
    } catch (const InputError& error) {
      fail(i, error.what());
    } catch (const std::exception& error) {
      report_.machine_failed = true;
      fail(i, error.what());
    }
    return false;
  }

  void fail(std::size_t i, const std::string& cause) {
    SourceOutcome& outcome = report_.sources[i];
    outcome.verdict = SourceOutcome::Verdict::failed;
    outcome.summary = cause;
    log::warning("{}: failed: {}", outcome.name, cause);
  }

  void write_tables() const {
    write_file(request_.out / "survey.csv", survey_csv(report_.sources));
    write_file(request_.out / "survey.json", survey_json(report_.sources));
    write_file(request_.out / "survey.html", survey_page(report_.sources, request_.command));
  }

  const SurveyRequest& request_;
  SharedProgress progress_;
  SurveyReport report_;
  std::vector<std::size_t> queue_;
  Seconds left_;
  double shares_ = 0;  // of the sources still to come
  double all_shares_ = 0;
};

}  // namespace

SurveyReport survey(const SurveyRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  if (request.sources.empty()) throw InputError("`sources`: give at least one");
  if (request.results && request.step != Step::merge)
    throw InputError("`results`: it goes with `merge`");
  if (std::error_code ignored; request.results && !fs::is_directory(*request.results, ignored))
    throw InputError("{}: there is no such folder", request.results->string());
  return SurveyRun(request, observer).run();
}

}  // namespace spinseek::api
