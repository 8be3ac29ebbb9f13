#include "app/folder/resume.h"

#include <cmath>

#include "app/folder/plan_file.h"
#include "app/plan/alike.h"
#include "app/unit/result.h"
#include "base/error.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

// How the units in a folder compare with those that a plan makes here.
struct Survey {
  std::optional<WorkUnit> first;
  u64 whole = 0;
  bool same_trials = true;
};

Survey survey_units(const fs::path& folder, const SavedPlan& saved, const Plan& plan,
                    Observer& observer) {
  Survey survey;
  for (const fs::path& path : files_in(folder, ".wu")) {
    stop_if_cancelled(observer);
    WorkUnit unit;
    try {
      unit = read_work_unit(path);
    } catch (const InputError&) {
      continue;  // saved_unit() warns of it
    }
    const u32 number = unit.number;
    if (unit.search.id != saved.id || path != unit_path(folder, number)) continue;
    if (!survey.first) survey.first = unit;
    ++survey.whole;
    survey.same_trials = survey.same_trials && number < plan.search().unit_count &&
                         trials_alike(unit, plan.unit(number));
  }
  return survey;
}

std::optional<WorkUnit> unit_of_saved_plan(const fs::path& folder, u64 id) {
  try {
    const WorkUnit unit = read_plan_file(folder).first_unit();
    return unit.search.id == id ? std::optional(unit) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // stored_plan() warns of a damaged one
  }
}

// For a folder whose units have been cleared away.
std::optional<SearchInfo> search_of_results(const fs::path& folder, u64 id) {
  for (const fs::path& path : files_in(folder, ".result")) {
    try {
      if (Result result = read_result(path); result.search.id == id)
        return std::move(result.search);
    } catch (const InputError&) {
      continue;  // it is warned of when its unit's turn comes
    }
  }
  return std::nullopt;
}

bool same_outline(const SavedPlan& saved, const Plan& plan) {
  const SearchSummary& summary = plan.search().summary;
  return saved.units == plan.search().unit_count &&
         saved.depth.window_seconds == summary.window_seconds &&
         saved.screened_photons == summary.screened_photons &&
         saved.transform_size == u64{1} << plan.layout().shape.log2_cells &&
         saved.bands == plan.layout().bands.size() &&
         counts_alike(saved.trials, std::round(summary.trials));
}

}  // namespace

void refuse_other_search(const fs::path& folder) {
  throw InputError(
      "{}: it holds another search; repeat that one's settings, or choose another `out`",
      folder.string());
}

void take_over(const fs::path& folder, const SavedPlan& saved, Plan& plan, Observer& observer) {
  const bool id_hashes_inputs = saved.scoring.has_value();
  if (id_hashes_inputs && saved.id != plan.search().id) refuse_other_search(folder);
  plan.set_id(saved.id);

  Survey survey = survey_units(folder, saved, plan, observer);
  if (!survey.first) survey.first = unit_of_saved_plan(folder, saved.id);
  const WorkUnit here = plan.unit(0);
  WorkUnit there = survey.first.value_or(here);
  if (!survey.first) there.search = search_of_results(folder, saved.id).value_or(here.search);
  const bool cut_alike = same_outline(saved, plan) && survey.same_trials;

  if (!id_hashes_inputs) {
    if (!cut_alike || plan.scoring_version() != 1 || !alike(there.search, here.search) ||
        !photons_alike(there, here)) {
      refuse_other_search(folder);
    }
  } else if (!cut_alike && survey.whole < saved.units) {
    // The units made here would leave gaps between the saved ones.
    throw InputError(
        "{}: this spinseek cuts that search into other units than the one that began it; write "
        "them all with 'plan' there, or choose another `out`",
        folder.string());
  }
  plan.continue_from(there);
}

std::optional<WorkUnit> saved_unit(const fs::path& folder, const SearchInfo& search, u32 number) {
  const fs::path path = unit_path(folder, number);
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) {
    try {
      WorkUnit unit = read_work_unit(path);
      if (unit.search == search && unit.number == number) return unit;
      log::warning("{}: it is another work unit; it will be replaced", path.string());
    } catch (const InputError& error) {
      log::warning("{}; it will be replaced", error.what());
    }
    fs::remove(path, ignored);
  }
  return std::nullopt;
}

}  // namespace spinseek
