#include "app/api/merge.h"

#include <set>

#include "app/api/file_merger.h"
#include "app/api/plan_file.h"
#include "app/plan/plan_folder.h"
#include "app/report/wording.h"
#include "app/scoring/open.h"
#include "base/error.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

// Null if the folder has neither a plan nor a unit.
UnitPtr any_unit_in(const fs::path& folder) {
  if (has_plan_file(folder)) return read_plan_file(folder).first_unit();
  const std::vector<fs::path> units = files_in(folder, ".wu");
  return units.empty() ? nullptr : read_work_unit(units.front());
}

// Every unit carries all the photons, so any one will do.
std::vector<Photon> find_photons(const MergeRequest& request, const ResultFiles& files,
                                 const SearchInfo& search) {
  if (request.unit || request.plan) {
    const UnitPtr unit =
        request.unit ? load_unit(*request.unit) : read_plan_file(*request.plan).first_unit();
    if (unit->search().id != search.id) {
      throw InputError("{}: it is {} of another search than the results",
                       request.unit ? name_of(*request.unit) : request.plan->string(),
                       request.unit ? "a unit" : "the plan");
    }
    return all_photons(unit->contents());
  }
  std::set<fs::path> folders;
  if (request.out) folders.insert(*request.out);
  for (const fs::path& folder : files.folders()) folders.insert(folder.empty() ? "." : folder);
  for (const fs::path& folder : folders) {
    try {
      const UnitPtr unit = any_unit_in(folder);
      if (unit && unit->search().id == search.id) return all_photons(unit->contents());
    } catch (const InputError& error) {
      log::warning("{}", error.what());
    }
  }
  return {};
}

void name_units(const Findings& findings) {
  if (findings.search.unit_count == 1) return;
  for (std::size_t i = 0; i < findings.candidates.size(); ++i) {
    const Candidate& candidate = findings.candidates[i];
    if (!candidate.significant) break;
    std::vector<UnitRun> runs;
    for (const u32 unit : candidate.units()) {
      if (runs.empty() || runs.back().last + 1 != unit) runs.push_back({unit, unit});
      runs.back().last = unit;
    }
    log::info("candidate {} is in unit{} {}", i + 1, candidate.other_units.empty() ? "" : "s",
              spoken_units(runs));
  }
}

}  // namespace

Report merge(const MergeRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  if (request.results.empty()) throw InputError("`results`: give at least one");
  if (request.unit && request.plan) throw InputError("give `unit` or `plan`, but not both");
  ResultFiles files;
  for (const ResultInput& input : request.results) {
    if (const auto* path = std::get_if<fs::path>(&input)) files.add(*path);
  }
  FileMerger merger(files, request.out);
  merger.read_all(observer);
  for (const ResultInput& input : request.results) {
    stop_if_cancelled(observer);
    if (std::holds_alternative<Result>(input)) merger.add(load_result(input), name_of(input));
  }
  Findings findings = merger.findings();
  name_units(findings);
  const std::vector<Photon> photons = find_photons(request, files, findings.search);
  if (request.out) make_folder(*request.out);
  return make_report(std::move(findings), photons, request.out, {.command = request.command});
}

}  // namespace spinseek::api
