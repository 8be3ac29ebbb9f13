// A command for the tests alone: a work unit whose trials cost next to nothing.
#include <algorithm>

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
  int log2_cells = 10;
  int followed = 0;
  std::uint64_t seed = 1;

  void declare(Flags& flags) {
    flags.required("--out", out, "The work unit to write");
    flags.option("--trials", trials, "Up to ten, or a multiple of ten");
    flags.option("--photons", photons, "How many");
    flags.option("--list", list_length, "The cells to list");
    flags.option("--log2-cells", log2_cells, "The size of the transform");
    flags.option("--follow-up", followed, "The peaks to follow up");
    flags.option("--seed", seed, "For the photons");
  }

  int run() const {
    const auto all = static_cast<u32>(trials);
    const u32 f1_count = std::min(all, 10U);
    WorkUnit unit = synthetic_unit({static_cast<u32>(log2_cells), static_cast<u32>(photons), 100,
                                    all / f1_count, f1_count, seed})
                        .unit;
    unit.workload.list_length = static_cast<u32>(list_length);
    if (followed > 0) unit.followed = static_cast<u32>(followed);
    write_file(out, format_work_unit(unit));
    return 0;
  }
};

const Command<Arguments> command(0, "synthesize", "Write a synthetic work unit");

}  // namespace
}  // namespace spinseek::cli
