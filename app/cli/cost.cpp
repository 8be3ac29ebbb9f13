// spinseek cost: what work units ask of a machine, for a BOINC server or a batch system.
#include "app/api/cruncher/cost.h"

#include "app/cli/command.h"
#include "app/terminal/console.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

struct CostCommand {
  std::vector<std::filesystem::path> units;
  bool json = false;

  void declare(Flags& flags) {
    flags.required("UNIT", units, "Work units from 'spinseek plan'");
    flags.flag("--json", json, "Print a JSON list, with an object for each unit");
  }

  int run() const {
    std::string text;
    for (const std::filesystem::path& path : units) {
      const api::Cost cost = api::cost(read_work_unit(path));
      if (json) {
        text += fmt::format(R"({}{{"search": "{:016x}", "number": {}, "trials": {}, )"
                            R"("flops": {:.6g}, "host_bytes": {}, "least_host_bytes": {}}})",
                            text.empty() ? "[" : ",\n ", cost.search, cost.number, cost.trials,
                            cost.flops, cost.host_bytes, cost.least_host_bytes);
      } else {
        text +=
            fmt::format("{}: unit {} of search {:016x}, {} trials, {:.3g} flops, up to {} MiB\n",
                        console::printable(path.string()), cost.number, cost.search, cost.trials,
                        cost.flops, cost.host_bytes >> 20);
      }
    }
    fmt::print("{}{}", text, json ? "]\n" : "");
    return 0;
  }
};

const Command<CostCommand> kCostCommand(55, "cost",
                                        "Print the flops and memory that work units need");

}  // namespace
}  // namespace spinseek::cli
