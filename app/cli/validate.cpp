// spinseek validate: whether a result can be believed.
#include "app/api/cruncher/validate.h"

#include <memory>

#include "app/cli/command.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kInvalid = 1;

struct Arguments {
  fs::path result;
  std::optional<fs::path> other;
  std::optional<fs::path> unit;
  std::optional<fs::path> shared;
};

int run(const Arguments& arguments) {
  const api::Validity validity =
      api::validate({arguments.result, arguments.other, arguments.unit, arguments.shared});
  if (!validity.valid) {
    log::info("invalid: {}", validity.fault);
    return kInvalid;
  }
  log::info("{} is well formed{}{}", arguments.result.string(),
            arguments.unit ? ", true to its work unit" : "",
            arguments.other ? ", and equal to " + arguments.other->string() : "");
  return 0;
}

Action declare(Flags& flags) {
  const auto arguments = std::make_shared<Arguments>();
  flags.required("RESULT", arguments->result, "A result from 'spinseek crunch' or a volunteer");
  flags.option("OTHER", arguments->other, "A second result, which must be the same");
  flags.option("--unit", arguments->unit, "The work unit, to score the candidates again");
  flags.option("--shared", arguments->shared,
               "The shared.wu of 'units --jobs', if --unit is a job");
  return [arguments] { return run(*arguments); };
}

const Command command(50, "validate", "Check a result; exit 0 if it is valid, else 1", declare);

}  // namespace
}  // namespace spinseek::cli
