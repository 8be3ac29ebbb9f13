// A command for the tests alone: a work unit whose trials cost next to nothing.
#include <memory>

#include "app/cli/command.h"
#include "app/runtime/files.h"
#include "app/search/synthetic_unit.h"

namespace spinseek::cli {
namespace {

struct Arguments {
  std::string out;
  int templates = 1;
  std::uint64_t seed = 1;
};

Action declare(Flags& flags) {
  const auto arguments = std::make_shared<Arguments>();
  flags.required("--out", arguments->out, "The work unit to write");
  flags.option("--templates", arguments->templates, "Each makes ten trials");
  flags.option("--seed", arguments->seed, "For the photons");
  return [arguments] {
    const auto templates = static_cast<u32>(arguments->templates);
    const SyntheticShape shape{10, 400, 100, templates, 10, arguments->seed};
    write_file(arguments->out, format_work_unit(synthetic_unit(shape).unit));
    return 0;
  };
}

const Command command(0, "synthesize", "Write a synthetic work unit", declare);

}  // namespace
}  // namespace spinseek::cli
