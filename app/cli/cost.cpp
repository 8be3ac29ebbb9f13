// spinseek cost: what work units ask of a machine, for a BOINC server or a batch system.
#include <algorithm>
#include <memory>

#include "app/cli/command.h"
#include "app/scoring/open.h"
#include "app/terminal/console.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

struct Arguments {
  std::vector<std::filesystem::path> units;
  bool json = false;
};

struct Cost {
  double flops = 0;
  u64 host_bytes = 0;
};

Cost cost_of(const WorkUnit& unit) {
  const Workload& workload = unit.workload();
  // Room for a GPU's driver, and for the 16 threads that the CPU's plan class allows.
  constexpr u64 kBaseBytes = u64{512} << 20;
  const u64 thread_bytes = std::min(u64{48} << 20, u64{96} * workload.cells());
  return {unit.flops(), kBaseBytes + 16 * (thread_bytes + 64 * workload.photons.size())};
}

int run(const Arguments& arguments) {
  std::string text;
  for (const std::filesystem::path& path : arguments.units) {
    const UnitPtr unit = read_work_unit(path);
    const Cost cost = cost_of(*unit);
    if (arguments.json) {
      text += fmt::format(R"({}{{"search": "{:016x}", "number": {}, "trials": {}, )"
                          R"("flops": {:.6g}, "host_bytes": {}}})",
                          text.empty() ? "[" : ",\n ", unit->search().id, unit->contents().number,
                          unit->workload().trials(), cost.flops, cost.host_bytes);
    } else {
      text +=
          fmt::format("{}: unit {} of search {:016x}, {} trials, {:.3g} flops, up to {} MiB\n",
                      console::printable(path.string()), unit->contents().number, unit->search().id,
                      unit->workload().trials(), cost.flops, cost.host_bytes >> 20);
    }
  }
  fmt::print("{}{}", text, arguments.json ? "]\n" : "");
  return 0;
}

Action declare(Flags& flags) {
  const auto arguments = std::make_shared<Arguments>();
  flags.required("UNIT", arguments->units, "Work units from 'spinseek plan'");
  flags.flag("--json", arguments->json, "Print a JSON list, with an object for each unit");
  return [arguments] { return run(*arguments); };
}

const Command command(55, "cost", "Print the flops and memory that work units need", declare);

}  // namespace
}  // namespace spinseek::cli
