// A command for the tests alone: a work unit whose trials cost next to nothing.
#include <algorithm>
#include <memory>

#include "app/cli/command.h"
#include "app/synthetic/synthetic_unit.h"
#include "base/files.h"

namespace spinseek::cli {
namespace {

struct Arguments {
  std::string out;
  int trials = 1;
  int photons = 400;
  int list_length = 32;
  std::uint64_t seed = 1;
};

Action declare(Flags& flags) {
  const auto arguments = std::make_shared<Arguments>();
  flags.required("--out", arguments->out, "The work unit to write");
  flags.option("--trials", arguments->trials, "Up to ten, or a multiple of ten");
  flags.option("--photons", arguments->photons, "How many");
  flags.option("--list", arguments->list_length, "The cells to list");
  flags.option("--seed", arguments->seed, "For the photons");
  return [arguments] {
    const auto trials = static_cast<u32>(arguments->trials);
    const auto photons = static_cast<u32>(arguments->photons);
    const u32 f1_count = std::min(trials, 10U);
    WorkUnit unit =
        synthetic_unit({10, photons, 100, trials / f1_count, f1_count, arguments->seed}).unit;
    unit.workload.list_length = static_cast<u32>(arguments->list_length);
    write_file(arguments->out, format_work_unit(unit));
    return 0;
  };
}

const Command command(0, "synthesize", "Write a synthetic work unit", declare);

}  // namespace
}  // namespace spinseek::cli
