// The files that stand for many units or results: a plan, a survey, a job and a saved merge.
#include "app/api/plan.h"
#include "app/folder/plan_file.h"
#include "app/folder/survey_files.h"
#include "app/merge/merger.h"
#include "app/unit/envelope.h"
#include "app/unit/job_file.h"
#include "app/unit/result.h"
#include "tests/api/small_search.h"
#include "tests/fuzz/targets.h"

namespace spinseek::fuzz {
namespace {

const PlanFolder& small_folder() {
  static const PlanFolder plan = [] {
    Observer deaf;
    api::SimulateRequest source = testing::small_pulsar();
    source.photons = 200;
    PlanRequest request = testing::small_search();
    request.photons = api::simulate(source, deaf).photons.value();
    request.box.sky_radius = 300;
    return api::plan(request, deaf).plans.front();
  }();
  return plan;
}

std::string small_plan() { return format_plan_file(small_folder().units.value()); }

const PlanFile& opened_plan() {
  static const PlanFile plan = parse_plan_file(small_plan());
  return plan;
}

std::vector<std::string> file_and_contents(FileKind kind, const std::string& file) {
  return {file, unseal(kind, kFormat, file).contents};
}

}  // namespace

void open_plan(std::string_view file) {
  const PlanUnits units = parse_plan_file(file).units;
  units.unit(0);
  units.unit(units.blank.search.unit_count - 1);
}

void open_plan_summary(std::string_view json) { parse_plan_summary(json); }

void open_survey(std::string_view json) { survey_csv(parse_survey(json)); }

void open_job(std::string_view file) { unit_flops(parse_job(file, opened_plan().first_unit_file)); }

void open_merge_state(std::string_view file) { Merger(parse_merge_state(file).tally).findings(); }

std::vector<std::string> plan_seeds() { return file_and_contents(FileKind::plan, small_plan()); }

std::vector<std::string> plan_summary_seeds() { return {small_folder().summary.json}; }

std::vector<std::string> survey_seeds() { return {survey_json({{"A", "sources/A"}})}; }

std::vector<std::string> job_seeds() {
  return file_and_contents(
      FileKind::job, format_job(opened_plan().first_unit, 1, opened_plan().units.bands_of(1)));
}

std::vector<std::string> merge_state_seeds() {
  Merger merger;
  merger.add(parse_result(result_seeds().front()), "seed");
  return file_and_contents(FileKind::merge_state,
                           format_merge_state("spinseek", {{1, 0}}, merger.tally()));
}

}  // namespace spinseek::fuzz
