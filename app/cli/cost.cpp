// spinseek cost: what work units ask of a machine, for a BOINC server or a batch system.
#include "app/api/cruncher/cost.h"

#include <memory>

#include "app/cli/command.h"
#include "app/terminal/console.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

struct Arguments {
  std::vector<std::filesystem::path> units;
  bool json = false;
};

int run(const Arguments& arguments) {
  std::string text;
  for (const std::filesystem::path& path : arguments.units) {
    const api::Cost cost = api::cost(path);
    if (arguments.json) {
      text += fmt::format(R"({}{{"search": "{:016x}", "number": {}, "trials": {}, )"
                          R"("flops": {:.6g}, "host_bytes": {}, "least_host_bytes": {}}})",
                          text.empty() ? "[" : ",\n ", cost.search, cost.number, cost.trials,
                          cost.flops, cost.host_bytes, cost.least_host_bytes);
    } else {
      text += fmt::format("{}: unit {} of search {:016x}, {} trials, {:.3g} flops, up to {} MiB\n",
                          console::printable(path.string()), cost.number, cost.search, cost.trials,
                          cost.flops, cost.host_bytes >> 20);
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
