#include "app/api/survey.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>

#include "app/api/plan.h"
#include "app/api/search.h"
#include "app/folder/gathered_results.h"
#include "app/folder/output_folder.h"
#include "app/folder/report_files.h"
#include "app/folder/survey_files.h"
#include "app/folder/work_list.h"
#include "app/request/source_table.h"
#include "app/run/observer.h"
#include "base/files.h"
#include "base/text.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;
using Step = SurveyRequest::Step;

bool has_begun(const fs::path& folder) {
  return is_there(folder / "plan.json") || is_there(folder / "regions.json") ||
         is_there(folder / "result.json");
}

// Keeps a source's messages in its log, and passes on only its warnings. The log is written once
// the source's folder holds something else, so that a source that is refused leaves nothing.
class SourceLog final : public SharedProgress {
 public:
  SourceLog(Observer& whole, fs::path folder, SourceOutcome& outcome)
      : SharedProgress(whole), folder_(std::move(folder)), outcome_(outcome) {
    start_next(1);
  }
  ~SourceLog() override { flush(); }
  SourceLog(const SourceLog&) = delete;
  SourceLog& operator=(const SourceLog&) = delete;

  void message(log::Severity severity, std::string_view text) override {
    const std::lock_guard lock(mutex_);
    const bool warns = severity == log::Severity::warning;
    unwritten_ += fmt::format("{}{}\n", warns ? "warning: " : "", text);
    flush();
    if (!warns) return;
    outcome_.warnings.emplace_back(text);
    SharedProgress::message(severity, fmt::format("{}: {}", outcome_.name, text));
  }

 private:
  void flush() {
    if (unwritten_.empty() || !has_begun(folder_)) return;
    std::ofstream(folder_ / "log.txt", std::ios::app) << std::exchange(unwritten_, "");
  }

  std::mutex mutex_;
  fs::path folder_;
  std::string unwritten_;
  SourceOutcome& outcome_;
};

class SurveyRun {
 public:
  SurveyRun(const SurveyRequest& request, Observer& observer)
      : request_(request), progress_(observer), left_(request.budget.value_or(0)) {
    list_sources();
    for (std::size_t i = 0; i < request.sources.size(); ++i) {
      if (request.step != Step::merge && !attempt(i, [&] { check(i); })) continue;
      queue_.push_back(i);
      shares_ += share_of(i);
    }
    all_shares_ = shares_;
    if (request.step == Step::merge) gather();
  }

  SurveyReport run() {
    // The sources that an earlier run began come first, and count as having had their time.
    const auto is_begun = [&](std::size_t i) { return has_begun(folder(i)); };
    const std::size_t begun =
        std::stable_partition(queue_.begin(), queue_.end(), is_begun) - queue_.begin();
    for (std::size_t done = 0; done < queue_.size(); ++done) {
      if (system_clock().now() >= next_write_) write_tables();
      stop_if_cancelled(progress_);
      const std::size_t i = queue_[done];
      progress_.start_next(1.0 / static_cast<double>(queue_.size()));
      const Seconds budget = budget_for(i);
      const Seconds start = system_clock().now();
      if (attempt(i, [&] { take_step(i, budget); })) {
        log::info("{}: {}", report_.sources[i].name, report_.sources[i].summary);
      }
      if (share_of(i) > 0) left_ -= done < begun ? budget : system_clock().now() - start;
      shares_ -= share_of(i);
    }
    write_tables();
    if (request_.step == Step::plan) {
      const WorkList work(load_search(request_.out));
      log::info("cost: {}; about {}", counted(work.units(), "work unit"),
                format_seconds(work.seconds()));
    }
    return std::move(report_);
  }

 private:
  fs::path folder(std::size_t i) const { return request_.out / report_.sources[i].folder; }

  // The request's sources come first, and then any that only an earlier run had. Each starts with
  // the verdict that is in its folder.
  void list_sources() {
    std::vector<SourceOutcome>& sources = report_.sources;
    const std::vector<SourceOutcome> earlier = read_survey(request_.out);
    std::map<std::string, std::size_t> places;
    for (const SurveySource& source : request_.sources) {
      sources.push_back({source.name, "sources/" + folder_name(source.name)});
      places[sources.back().folder] = sources.size() - 1;
    }
    for (const SourceOutcome& old : earlier) {
      if (places.contains(old.folder) || !has_begun(request_.out / old.folder)) continue;
      log::info("{}: an earlier run had it, so it stays in the survey", old.name);
      sources.push_back({old.name, old.folder});
      places[old.folder] = sources.size() - 1;
    }
    for (const SourceOutcome& old : request_.plans ? read_survey(*request_.plans) : earlier) {
      if (places.contains(old.folder)) earlier_[places[old.folder]] = old;
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const auto old = earlier_.find(i);
      if (const std::optional<std::string> result = read_result_json(folder(i))) {
        sources[i].recall(*result, old == earlier_.end() ? nullptr : &old->second, sources.size());
      }
    }
  }

  void gather() {
    std::vector<std::string> places;
    for (const SourceOutcome& source : report_.sources) places.push_back(source.folder);
    gathered_.emplace(load_survey(request_.plans.value_or(request_.out), places));
    for (const fs::path& given : request_.results) gathered_->add(given);
  }

  double share_of(std::size_t i) const {
    return request_.sources[i].request.budget ? 0 : request_.sources[i].share;
  }

  // On this machine, a source gets its share of the time that is left, but at least half of its
  // first share.
  Seconds budget_for(std::size_t i) const {
    const Seconds first = request_.budget.value_or(0) * share_of(i) / all_shares_;
    if (request_.step != Step::search || request_.sources[i].request.budget_model()) return first;
    return std::max(left_ * share_of(i) / std::max(shares_, share_of(i)), first / 2);
  }

  PlanRequest request_of(std::size_t i, Seconds budget) const {
    PlanRequest request = request_.sources[i].request;
    if (request_.budget && !request.budget) request.budget = budget;
    request.out = folder(i);
    return request;
  }

  // This finds most mistakes before any time is spent.
  void check(std::size_t i) const {
    if (!request_.sources[i].fault.empty()) throw InputError("{}", request_.sources[i].fault);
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
    SourceLog heard(progress_, folder(i), outcome);
    if (request_.step == Step::search) {
      const Report report = search(request_of(i, budget), heard, request_.command);
      outcome.take(report.json, report_.sources.size());
    } else if (request_.step == Step::plan) {
      plan(request_of(i, budget), heard);
      merge(i, GatheredResults(load_survey(request_.out, {outcome.folder})), 0, heard);
    } else {
      merge(i, gathered_.value(), i, heard);
    }
  }

  // `index` is the source's place in `gathered`.
  void merge(std::size_t i, const GatheredResults& gathered, std::size_t index, Observer& heard) {
    const log::Scope messages = listen(heard);
    SourceOutcome& outcome = report_.sources[i];
    const StoredSource& source = gathered.search().sources[index];
    if (!source.fault.empty()) throw InputError("{}", source.fault);
    if (source.plans.empty()) {
      const auto old = earlier_.find(i);
      if (old == earlier_.end()) {
        throw InputError("{}: it has no plan; 'survey --plan' would say why", folder(i).string());
      }
      if (old->second.verdict == SourceOutcome::Verdict::failed)
        throw InputError("{}", old->second.summary);
      if (outcome.result.empty()) outcome.summary = "It is not planned yet.";
      return;
    }
    const OutputFolder out(folder(i), {}, heard);
    out.claim(source.id());
    std::optional<Findings> findings = gathered.merge(source, request_.out, heard);
    if (!findings) {
      if (outcome.result.empty()) outcome.summary = "It is planned, and has no result yet.";
      return;
    }
    if (!is_reported(*findings, out.path())) {
      conclude(std::move(*findings), gathered.photons(source, request_.out), out.path(),
               {.command = request_.command, .population = source.population()});
    }
    outcome.take(read_result_json(out.path()).value(), report_.sources.size());
  }

  template <class Work>
  bool attempt(std::size_t i, Work work) {
    SourceOutcome& outcome = report_.sources[i];
    std::string cause;
    try {
      work();
      return true;
    } catch (const Stopped&) {
      write_tables();
      throw;
    } catch (const OtherSearch& error) {
      outcome.disown(cause = error.what());
      report_.input_failed = true;
    } catch (const InputError& error) {
      outcome.fail(cause = error.what());
      report_.input_failed = true;
    } catch (const std::exception& error) {
      outcome.fail(cause = error.what());
      report_.machine_failed = true;
    }
    log::warning(
        "{}: {}: {}", outcome.name,
        outcome.verdict == SourceOutcome::Verdict::failed ? "failed" : "it keeps its verdict, but",
        cause);
    return false;
  }

  // A long table is written only so often that writing takes a small part of the survey's time.
  void write_tables() {
    constexpr double kWorkPerWrite = 10;
    constexpr std::size_t kShortTable = 100;
    const Seconds start = system_clock().now();
    write_survey(report_.sources, request_.out, request_.command);
    const Seconds taken = system_clock().now() - start;
    const bool is_cheap = report_.sources.size() <= kShortTable && request_.step == Step::search;
    next_write_ = is_cheap ? 0 : start + (1 + kWorkPerWrite) * taken;
  }

  const SurveyRequest& request_;
  SharedProgress progress_;
  SurveyReport report_;
  std::map<std::size_t, SourceOutcome> earlier_;  // what survey.json said of each source
  std::optional<GatheredResults> gathered_;       // in a merge
  std::vector<std::size_t> queue_;
  Seconds left_;
  Seconds next_write_ = 0;
  double shares_ = 0;  // of the sources still to come
  double all_shares_ = 0;
};

}  // namespace

SurveyReport survey(const SurveyRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  if (request.sources.empty()) throw InputError("`sources`: give at least one");
  if (!request.results.empty() && request.step != Step::merge) {
    throw InputError("`results`: it goes with `merge`");
  }
  std::vector<fs::path> inputs = request.results;
  for (const fs::path& given : request.results) {
    std::error_code ignored;
    if (!fs::exists(given, ignored))
      throw InputError("{}: there is no such folder", given.string());
  }
  if (request.table) inputs.push_back(*request.table);
  for (const SurveySource& source : request.sources) {
    std::ranges::copy(source.request.inputs(), std::back_inserter(inputs));
  }
  const OutputFolder out(request.out, inputs, observer);
  out.claim_for_survey();
  return SurveyRun(request, observer).run();
}

}  // namespace spinseek::api
