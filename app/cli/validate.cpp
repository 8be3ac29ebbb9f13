// spinseek validate: whether a result can be believed.
#include "app/api/cruncher/validate.h"

#include "app/cli/command.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

constexpr int kInvalid = 1;

struct ValidateCommand {
  api::ValidateRequest request;

  void declare(Flags& flags) {
    flags.required("RESULT", request.result, "A result from 'spinseek crunch' or a volunteer");
    flags.option("OTHER", request.other, "A second result, which must be the same");
    flags.option("--unit", request.unit, "The work unit, to score the candidates again");
    flags.option("--shared", request.shared, "The shared.wu of 'units --jobs', if --unit is a job");
  }

  int run() const {
    if (const std::optional<std::string> fault = api::validate(request)) {
      log::info("invalid: {}", *fault);
      return kInvalid;
    }
    log::info("{} is well formed{}{}", request.result.string(),
              request.unit ? ", true to its work unit" : "",
              request.other ? ", and equal to " + request.other->string() : "");
    return 0;
  }
};

const Command<ValidateCommand> kValidateCommand(50, "validate",
                                                "Check a result; exit 0 if it is valid, else 1");

}  // namespace
}  // namespace spinseek::cli
