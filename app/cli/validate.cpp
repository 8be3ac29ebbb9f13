// spinseek validate: whether a result can be believed.
#include "app/api/cruncher/validate.h"

#include "app/cli/command.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kInvalid = 1;

struct ValidateCommand {
  fs::path result;
  std::optional<fs::path> other;
  std::optional<fs::path> unit;
  std::optional<fs::path> shared;

  void declare(Flags& flags) {
    flags.required("RESULT", result, "A result from 'spinseek crunch' or a volunteer");
    flags.option("OTHER", other, "A second result, which must be the same");
    flags.option("--unit", unit, "The work unit, to score the candidates again");
    flags.option("--shared", shared, "The shared.wu of 'units --jobs', if --unit is a job");
  }

  int run() const {
    const api::Validity validity = api::validate({result, other, unit, shared});
    if (!validity.valid) {
      log::info("invalid: {}", validity.fault);
      return kInvalid;
    }
    log::info("{} is well formed{}{}", result.string(), unit ? ", true to its work unit" : "",
              other ? ", and equal to " + other->string() : "");
    return 0;
  }
};

const Command<ValidateCommand> kValidateCommand(50, "validate",
                                                "Check a result; exit 0 if it is valid, else 1");

}  // namespace
}  // namespace spinseek::cli
