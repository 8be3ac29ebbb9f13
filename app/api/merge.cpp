#include "app/api/merge.h"

#include "app/folder/gathered_results.h"
#include "app/folder/output_folder.h"
#include "app/folder/plan_folder.h"
#include "app/folder/report_files.h"
#include "app/folder/survey_files.h"
#include "app/report/wording.h"
#include "base/parallel.h"
#include "base/platform.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

StoredSearch find_search(const MergeRequest& request) {
  if (request.plan) {
    StoredSearch search = load_search(*request.plan);
    if (search.sources.empty()) throw InputError("{}: it holds no plan", request.plan->string());
    return search;
  }
  for (const fs::path& given : request.results) {
    if (std::error_code ignored; !fs::is_directory(given, ignored)) continue;
    if (StoredSearch search = load_search(given); !search.sources.empty()) return search;
  }
  return load_search(request.out);
}

SurveyReport merge_survey(const MergeRequest& request, const fs::path& folder, Observer& observer) {
  if (request.unit) throw InputError("`unit`: the sources in {} have their own", folder.string());
  SurveyRequest survey_request{.sources = {},
                               .out = request.out,
                               .step = SurveyRequest::Step::merge,
                               .plans = folder,
                               .results = request.results,
                               .command = request.command};
  for (const SourceOutcome& source : read_survey(folder)) {
    survey_request.sources.push_back({source.name, {}});
  }
  return survey(survey_request, observer);
}

std::vector<Photon> photons_in(const fs::path& unit_file, const StoredSource& source) {
  const WorkUnit unit = read_work_unit(unit_file);
  for (const StoredPlan& plan : source.plans) {
    if (plan.summary && plan.summary->id == unit.search.id) return all_photons(unit);
  }
  throw InputError("{}: it is a unit of another search than the results", unit_file.string());
}

void name_units(const Findings& findings) {
  if (findings.search.unit_count == 1) return;
  for (std::size_t i = 0; i < findings.candidates.size(); ++i) {
    const Candidate& candidate = findings.candidates[i];
    if (!candidate.significant) break;
    std::vector<UnitRun> runs;
    for (const u32 unit : candidate.units()) add_run(runs, {unit, unit});
    log::info("candidate {} is in unit{} {}", i + 1, candidate.other_units.empty() ? "" : "s",
              format_units(runs));
  }
}

}  // namespace

std::variant<Report, SurveyReport> merge(const MergeRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  const ThreadAllowance threads(platform::usable_cores());
  if (request.results.empty()) throw InputError("`results`: give at least one");
  if (request.unit && request.plan) throw InputError("give `unit` or `plan`, but not both");
  StoredSearch stored = find_search(request);
  if (stored.is_survey) return merge_survey(request, stored.folder, observer);

  const OutputFolder out(request.out, request.results, observer);
  GatheredResults gathered(std::move(stored));
  for (const fs::path& given : request.results) {
    if (!gathered.add(given))
      throw InputError("{}: this folder has no *.result file", given.string());
  }
  const InputError no_result("{}: there is no whole result to merge yet",
                             request.results[0].string());
  if (gathered.search().sources.empty()) throw InputError(no_result);
  const StoredSource& source = gathered.search().sources.front();
  out.claim(source.id());
  // The verdict in a search's own folder always counts the results that lie there.
  if (!load_search(request.out).sources.empty()) gathered.add(request.out);

  const std::vector<Photon> photons =
      request.unit ? photons_in(*request.unit, source) : gathered.photons(source, request.out);
  std::optional<Findings> findings = gathered.merge(source, request.out, observer);
  if (!findings) throw InputError(no_result);
  name_units(*findings);
  return conclude(std::move(*findings), photons, request.out,
                  {.command = request.command, .population = source.population()});
}

}  // namespace spinseek::api
