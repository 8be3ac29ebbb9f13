#include "app/api/merge.h"

#include <set>

#include "app/plan/plan_folder.h"
#include "app/scoring/open.h"
#include "base/error.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

std::vector<ResultInput> without_folders(const std::vector<ResultInput>& given) {
  if (given.empty()) throw InputError("`results`: give at least one");
  std::vector<ResultInput> results;
  for (const ResultInput& input : given) {
    const auto* path = std::get_if<fs::path>(&input);
    if (std::error_code ignored; path == nullptr || !fs::is_directory(*path, ignored)) {
      results.push_back(input);
      continue;
    }
    const std::vector<fs::path> files = files_in(*path, ".result");
    if (files.empty()) throw InputError("{}: this folder has no *.result file", path->string());
    results.insert(results.end(), files.begin(), files.end());
  }
  return results;
}

// Every unit carries all the photons, so any one will do.
std::vector<Photon> find_photons(const MergeRequest& request,
                                 const std::vector<ResultInput>& results,
                                 const SearchInfo& search) {
  if (request.unit) {
    const UnitPtr unit = load_unit(*request.unit);
    if (unit->search().id != search.id) {
      throw InputError("{}: it is a unit of another search than the results",
                       name_of(*request.unit));
    }
    return all_photons(unit->contents());
  }
  std::set<fs::path> folders;
  if (request.out) folders.insert(*request.out);
  for (const ResultInput& result : results) {
    if (const auto* path = std::get_if<fs::path>(&result))
      folders.insert(fs::absolute(*path).parent_path());
  }
  for (const fs::path& folder : folders) {
    const std::vector<fs::path> units = files_in(folder, ".wu");
    if (units.empty()) continue;
    try {
      const UnitPtr unit = read_work_unit(units.front());
      if (unit->search().id == search.id) return all_photons(unit->contents());
    } catch (const InputError& error) {
      log::warning("{}", error.what());
    }
  }
  return {};
}

}  // namespace

Report merge(const MergeRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  const std::vector<ResultInput> results = without_folders(request.results);
  Merger merger;
  for (const ResultInput& input : results) {
    stop_if_cancelled(observer);
    const Result result = load_result(input);
    if (!merger.add(result, name_of(input))) {
      log::info("{}: a duplicate of the result of unit {}, counted once", name_of(input),
                result.unit_number);
    }
  }
  Findings findings = merger.findings();
  const std::vector<Photon> photons = find_photons(request, results, findings.search);
  if (const std::optional<fs::path>& out = request.out) {
    if (const auto saved = read_saved_plan(*out); saved && saved->id != findings.search.id) {
      throw InputError("{}: it holds another search; choose another `out`", out->string());
    }
    make_folder(*out);
  }
  return make_report(std::move(findings), photons, request.out);
}

}  // namespace spinseek::api
