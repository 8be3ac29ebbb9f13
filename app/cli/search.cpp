// spinseek search: plan, crunch and merge on this machine.
#include <memory>

#include "app/cli/local_run.h"
#include "app/cli/planning.h"
#include "app/plan/measure_speed.h"
#include "app/plan/plan_folder.h"
#include "app/report/publish.h"
#include "base/files.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

struct SearchFlags {
  PlanFlags planning;
  RunFlags run;
  std::string out;
  bool json = false;
};

Findings crunch_all(const Plan& plan, const SearchFlags& flags) {
  const u32 units = plan.search().unit_count;
  LocalRun local(flags.run, units);
  describe(plan, measure_speed(local.backend(), plan));
  save_plan(plan, flags.out);
  Merger merger;
  for (u32 number = 0; number < units; ++number) {
    const UnitPtr unit = plan.unit(number);
    const std::filesystem::path result = result_path(flags.out, number);
    write_file(unit_path(flags.out, number), unit->file());
    merger.add(local.run(*unit, result), result.string());
  }
  if (local.units_already_done() > 0) {
    log::info("resumed: {} of {} work units were already done", local.units_already_done(), units);
  }
  return merger.findings();
}

int run(SearchFlags& flags) {
  const Plan plan = flags.planning.plan(flags.run, flags.out);
  publish(crunch_all(plan, flags), plan.photons(), flags.out, flags.json);
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<SearchFlags>();
  flags.required("--out", values->out, "The folder for the results; the same one resumes");
  flags.flag("--json", values->json, "Print result.json in place of the table");
  values->planning.declare(flags);
  values->run.declare(flags);
  values->run.all_gpus = true;
  return [values] { return run(*values); };
}

const Command kSearch(10, "search", "Search photons for pulsars on this machine", declare);

}  // namespace
}  // namespace spinseek::cli
