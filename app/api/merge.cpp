#include "app/api/merge.h"

#include <set>

#include <algorithm>
#include <map>
#include "app/folder/file_merger.h"
#include "app/folder/plan_file.h"
#include "app/folder/plan_folder.h"
#include "app/folder/regions_file.h"
#include "app/merge/regions.h"
#include "app/report/wording.h"
#include "app/unit/result.h"
#include "base/error.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

std::optional<WorkUnit> any_unit_in(const fs::path& folder) {
  if (has_plan_file(folder)) return read_plan_file(folder).first_unit();
  const std::vector<fs::path> units = files_in(folder, ".wu");
  return units.empty() ? std::nullopt : std::optional(read_work_unit(units.front()));
}

// Every unit carries all the photons, so any one will do.
std::vector<Photon> find_photons(const MergeRequest& request, const ResultFiles& files,
                                 const SearchInfo& search) {
  if (request.unit || request.plan) {
    const WorkUnit unit =
        request.unit ? load_unit(*request.unit) : read_plan_file(*request.plan).first_unit();
    if (unit.search.id != search.id) {
      throw InputError("{}: it is {} of another search than the results",
                       request.unit ? name_of(*request.unit) : request.plan->string(),
                       request.unit ? "a unit" : "the plan");
    }
    return all_photons(unit);
  }
  std::set<fs::path> folders;
  if (request.out) folders.insert(*request.out);
  for (const fs::path& folder : files.folders()) folders.insert(folder.empty() ? "." : folder);
  for (const fs::path& folder : folders) {
    try {
      const auto unit = any_unit_in(folder);
      if (unit && unit->search.id == search.id) return all_photons(*unit);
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
              format_units(runs));
  }
}

// Of one box.
Findings merge_results(const std::vector<ResultInput>& results, const std::optional<fs::path>& out,
                       ResultFiles& files, Observer& observer) {
  for (const ResultInput& input : results) {
    if (const auto* path = std::get_if<fs::path>(&input)) files.add(*path);
  }
  FileMerger merger(files, out);
  merger.read_all(observer);
  for (const ResultInput& input : results) {
    stop_if_cancelled(observer);
    if (std::holds_alternative<Result>(input)) merger.add(load_result(input), name_of(input));
  }
  return merger.findings();
}

std::optional<fs::path> folder_with_regions(const MergeRequest& request) {
  if (request.plan && has_regions_file(*request.plan)) return request.plan;
  for (const ResultInput& input : request.results) {
    const auto* path = std::get_if<fs::path>(&input);
    if (path != nullptr && has_regions_file(*path)) return *path;
  }
  return std::nullopt;
}

// Each region's own folder, and whatever else was given of it.
std::vector<std::vector<ResultInput>> results_by_region(const MergeRequest& request,
                                                        const fs::path& folder, u32 regions) {
  std::vector<std::vector<ResultInput>> sorted(regions);
  std::map<u64, std::size_t> region_of;
  for (std::size_t i = 0; i < regions; ++i) {
    const fs::path own = region_folder(folder, i);
    if (const std::optional<SavedPlan> saved = read_saved_plan(own)) region_of[saved->id] = i;
    if (!files_in(own, ".result").empty()) sorted[i].emplace_back(own);
  }
  for (const ResultInput& input : request.results) {
    ResultInput sample = input;
    if (const auto* path = std::get_if<fs::path>(&input)) {
      if (*path == folder) continue;
      ResultFiles files;
      files.add(*path);
      sample = files.path(0);
    }
    const auto found = region_of.find(load_result(sample).search.id);
    if (found == region_of.end())
      throw InputError("{}: it is a result of no region of {}", name_of(sample), folder.string());
    sorted[found->second].push_back(input);
  }
  return sorted;
}

Report merge_regions(const MergeRequest& request, const fs::path& folder, Observer& observer) {
  if (request.unit) throw InputError("`unit`: the regions in {} have their own", folder.string());
  const RegionsFile file = read_regions_file(folder);
  const auto sorted = results_by_region(request, folder, file.searched());
  if (std::ranges::all_of(sorted, &std::vector<ResultInput>::empty))
    throw InputError("{}: none of its regions has a result yet", folder.string());
  std::vector<std::optional<Findings>> parts(file.regions.size());
  std::vector<Photon> photons;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (sorted[i].empty()) continue;
    std::optional<fs::path> state;
    if (request.out) make_folder(state.emplace(region_folder(*request.out, i)));
    ResultFiles files;
    const Findings& part = parts[i].emplace(merge_results(sorted[i], state, files, observer));
    if (photons.empty())
      photons = find_photons({{}, {}, region_folder(folder, i)}, files, part.search);
  }
  return make_report(join_regions(file.id, file.regions, parts), photons, request.out,
                     {.command = request.command, .population = file.population});
}

}  // namespace

Report merge(const MergeRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  if (request.results.empty()) throw InputError("`results`: give at least one");
  if (request.unit && request.plan) throw InputError("give `unit` or `plan`, but not both");
  if (const auto folder = folder_with_regions(request))
    return merge_regions(request, *folder, observer);
  ResultFiles files;
  Findings findings = merge_results(request.results, request.out, files, observer);
  name_units(findings);
  const std::vector<Photon> photons = find_photons(request, files, findings.search);
  if (request.out) make_folder(*request.out);
  return make_report(std::move(findings), photons, request.out, {.command = request.command});
}

}  // namespace spinseek::api
