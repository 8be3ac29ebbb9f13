#include "app/api/status.h"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "app/folder/plan_folder.h"
#include "app/folder/progress.h"
#include "app/folder/report_files.h"
#include "app/folder/survey_files.h"
#include "app/report/result_json.h"
#include "base/fingerprint.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// The model's seconds of work that were done in each second, over the later half of the results.
// There is none if the work has stood still for much longer than those took.
std::optional<double> recent_pace(const fs::path& folder, const WorkList& list,
                                  const Progress& progress) {
  constexpr std::size_t kFewestResults = 4;
  constexpr Seconds kShortestPause = 600;
  const auto now = fs::file_time_type::clock::now();
  std::vector<std::pair<Seconds, double>> ages_and_costs;
  list.deal(1, [&](u32 /*worker*/, ListedUnit unit) {
    if (!progress.is_done(unit)) return;
    const ListedPlan& plan = list.plans()[unit.plan];
    std::error_code absent;
    const auto time = fs::last_write_time(result_path(folder / plan.place, unit.number), absent);
    if (absent) return;
    ages_and_costs.emplace_back(std::chrono::duration<double>(now - time).count(),
                                plan.unit_seconds());
  });
  if (ages_and_costs.size() < kFewestResults) return std::nullopt;
  std::ranges::sort(ages_and_costs);
  const std::size_t half = ages_and_costs.size() / 2;
  const Seconds idle = ages_and_costs.front().first;
  const Seconds span = ages_and_costs[half].first - idle;
  if (span <= 0 || idle > std::max(2 * span, kShortestPause)) return std::nullopt;
  double work = 0;
  for (std::size_t i = 0; i < half; ++i) work += ages_and_costs[i].second;
  return work / span;
}

// The significant candidates of all sources, and then the others by their chance in noise.
Json best_of(std::vector<Json> candidates) {
  constexpr std::ptrdiff_t kFewestShown = 5;
  const auto rank = [](const Json& candidate) {
    return std::pair(candidate["significant"] != true,
                     candidate.value("log10_false_alarm_probability", 1.0));
  };
  std::ranges::stable_sort(candidates, {}, rank);
  const auto significant = std::ranges::count_if(
      candidates, [](const Json& candidate) { return candidate["significant"] == true; });
  candidates.resize(std::min(std::max(significant, kFewestShown), std::ssize(candidates)));
  return candidates;
}

Table table_of(const Json& candidates, bool with_sources) {
  Table table{{"source", "f0 (Hz)", "f1 (Hz/s)", "H", "significant"}};
  for (const Json& row : candidates) {
    table.push_back({row["source"], fmt::format("{:.7f}", row.value("f0", 0.0)),
                     fmt::format("{:.3e}", row.value("f1", 0.0)),
                     row.contains("h") ? fmt::format("{:.0f}", row.value("h", 0.0)) : "-",
                     row["significant"] == true ? "yes" : "no"});
  }
  for (std::size_t i = 0; i < table.size() && !with_sources; ++i) table[i].erase(table[i].begin());
  return table;
}

Json source_json(const SourceOutcome& outcome, const StoredSource& source) {
  return {{"name", outcome.name},
          {"folder", outcome.folder},
          {"search_id", source.plans.empty() ? Json() : Json(format_id(source.id()))},
          {"units", 0},
          {"done", 0},
          {"verdict", name_of(outcome.verdict)},
          {"summary", outcome.summary}};
}

}  // namespace

Status status(const fs::path& folder, Observer& observer) {
  const log::Scope messages = listen(observer);
  const GatheredResults gathered(require_search(folder));
  const StoredSearch& search = gathered.search();
  const WorkList list(search);
  Status status{search.is_survey, list.units()};
  status.sources = search.is_survey ? read_survey(folder) : std::vector<SourceOutcome>(1);
  for (std::size_t i = 0; i < search.sources.size(); ++i) {
    if (search.sources.at(i).plans.empty()) continue;
    status.sources.at(i).verdict = SourceOutcome::Verdict::waiting;
    status.sources.at(i).summary = "It is planned, and has no result yet.";
  }

  std::vector<Json> candidates;
  const Progress progress(gathered, list, observer, [&](std::size_t i, Findings findings) {
    const fs::path own = folder / search.sources[i].place;
    const bool is_merged = is_reported(findings, own);
    status.is_merged &= is_merged;
    const std::string result =
        is_merged ? read_result_json(own).value()
                  : result_json(judge_merged(std::move(findings),
                                             gathered.photons(search.sources[i], folder)));
    status.sources[i].take(result, search.sources.size());
    Json parsed = Json::parse(result);
    for (Json& candidate : parsed.at("candidates")) {
      candidate["source"] = status.sources[i].name;
      candidates.push_back(std::move(candidate));
    }
  });

  Json sources = Json::array();
  for (std::size_t i = 0; i < search.sources.size(); ++i) {
    if (!progress.fault_of(i).empty()) status.sources[i].fail(progress.fault_of(i));
    sources.push_back(source_json(status.sources[i], search.sources[i]));
  }
  for (const std::string& fault : list.faults()) log::warning("{}", fault);
  Json plans = Json::array();
  for (const ListedPlan& plan : list.plans()) {
    const u32 units = plan.summary.units;
    const u32 done = progress.done_in(plans.size());
    status.done += done;
    status.left.add(plan.summary.seconds, static_cast<double>(units - done) / units);
    Json& source = sources[plan.source];
    source["units"] = source["units"].get<u64>() + units;
    source["done"] = source["done"].get<u64>() + done;
    plans.push_back({{"folder", plan.place.string()},
                     {"search_id", format_id(plan.summary.id)},
                     {"source", status.sources[plan.source].name},
                     {"first_unit", plan.first_unit},
                     {"units", units},
                     {"done", done}});
  }
  if (status.done < status.units) {
    if (const std::optional<double> pace = recent_pace(folder, list, progress))
      status.left_at_recent_pace = status.left.h100 / *pace;
  }

  const Json best = best_of(std::move(candidates));
  status.candidates = table_of(best, search.is_survey);
  const SourceOutcome& first =
      *std::ranges::min_element(status.sources, {}, &SourceOutcome::verdict);
  const Json json = {
      {"units", status.units},
      {"done", status.done},
      {"verdict", name_of(first.verdict)},
      {"summary", search.is_survey ? survey_summary(status.sources) : first.summary},
      {"seconds_left",
       {{"recent_pace", status.left_at_recent_pace ? Json(*status.left_at_recent_pace) : Json()},
        {"h100", status.left.h100},
        {"cpu-core", status.left.cpu_core}}},
      {"candidates", best},
      {"sources", sources},
      {"plans", plans}};
  status.json = json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  return status;
}

}  // namespace spinseek::api
