// spinseek plan: cut a search into work units.
#include <memory>

#include "app/cli/planning.h"
#include "app/plan/measure_speed.h"
#include "app/plan/plan_folder.h"
#include "app/terminal/progress_bar.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

struct PlanCommandFlags {
  PlanFlags planning;
  RunFlags run;
  std::optional<std::string> out;
  bool dry_run = false;
  bool json = false;
};

void write_units(const Plan& plan, const std::string& folder) {
  save_plan(plan, folder);
  const u32 units = plan.search().unit_count;
  ProgressBar bar(system_clock());
  for (u32 number = 0; number < units; ++number) {
    write_file(unit_path(folder, number), plan.unit(number)->file());
    bar.advance_to((number + 1.0) / units);
  }
  log::info("wrote {} to {}", counted(units, "work unit"), folder);
}

int run(PlanCommandFlags& flags) {
  if (!flags.out && !flags.dry_run)
    throw InputError("--out is required, unless --dry-run is given");
  const std::string folder = flags.dry_run ? "" : flags.out.value_or("");
  const Plan plan = flags.planning.plan(flags.run, folder);
  const DeviceSpeed here = measure_speed(*open_backend(flags.run.device_choice()), plan);
  describe(plan, here);
  if (!flags.dry_run) write_units(plan, folder);
  if (flags.json) fmt::print("{}", plan_json(plan, here));
  return 0;
}

Action declare(Flags& flags) {
  const auto values = std::make_shared<PlanCommandFlags>();
  flags.option("--out", values->out, "The folder for the work units");
  flags.flag("--dry-run", values->dry_run, "Only print the cost and the sensitivity");
  flags.flag("--json", values->json, "Print those as JSON");
  values->planning.declare(flags);
  flags.group("The device to time");
  values->run.declare_device(flags);
  return [values] { return run(*values); };
}

const Command kPlan(20, "plan", "Cut a search into work units", declare);

}  // namespace
}  // namespace spinseek::cli
