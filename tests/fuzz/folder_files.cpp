// The files that stand for many units or results: a saved plan, a job and a saved merge.
#include "app/api/plan.h"
#include "app/folder/plan_file.h"
#include "app/merge/merge_state.h"
#include "app/unit/envelope.h"
#include "app/unit/job_file.h"
#include "app/unit/result.h"
#include "tests/api/small_search.h"
#include "tests/fuzz/targets.h"

namespace spinseek::fuzz {
namespace {

const std::string& small_plan() {
  static const std::string file = [] {
    Observer deaf;
    api::SimulateRequest source = testing::small_pulsar();
    source.photons = 200;
    PlanRequest request = testing::small_search();
    request.photons = api::simulate(source, deaf).photons.value();
    request.box.sky_radius = 300;
    return format_plan_file(api::plan(request, deaf).plans.front());
  }();
  return file;
}

const PlanFile& opened_plan() {
  static const PlanFile plan(small_plan());
  return plan;
}

std::vector<std::string> file_and_contents(FileKind kind, const std::string& file) {
  return {file, unseal(kind, kFormat, file).contents};
}

}  // namespace

void open_plan(std::string_view file) {
  const PlanFile plan(file);
  plan.unit(0);
  plan.unit(plan.search().unit_count - 1);
}

void open_job(std::string_view file) {
  unit_flops(parse_job(file, opened_plan().first_unit_file()));
}

void open_merge_state(std::string_view file) { Merger(parse_merge_state(file).tally).findings(); }

std::vector<std::string> plan_seeds() { return file_and_contents(FileKind::plan, small_plan()); }

std::vector<std::string> job_seeds() {
  return file_and_contents(FileKind::job, opened_plan().job_file(1));
}

std::vector<std::string> merge_state_seeds() {
  Merger merger;
  merger.add(parse_result(result_seeds().front()), "seed");
  return file_and_contents(FileKind::merge_state,
                           format_merge_state("spinseek", {{1, 0}}, merger.tally()));
}

}  // namespace spinseek::fuzz
