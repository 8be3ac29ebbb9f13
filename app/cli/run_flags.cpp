#include "app/cli/run_flags.h"

#include <span>

#include "app/run/run_options.h"

namespace spinseek::cli {
namespace {

void declare_one(Flags& flags, const RunFlag& flag, auto& value) {
  flags.option(flag.name, value, flag.help);
}

void declare_one(Flags& flags, const RunFlag& flag, std::string& value) {
  flags.choice(flag.name, value, flag.choices, flag.help);
}

void declare_first(std::size_t count, Flags& flags, RunOptions& run) {
  flags.group("Where it runs");
  for (const RunFlag& flag : std::span(kRunFlags).first(count)) {
    std::visit([&](auto option) { declare_one(flags, flag, run.*option); }, flag.option);
  }
}

}  // namespace

void declare_device(Flags& flags, RunOptions& run) { declare_first(kDeviceFlags, flags, run); }
void declare_run(Flags& flags, RunOptions& run) { declare_first(kRunFlags.size(), flags, run); }

}  // namespace spinseek::cli
