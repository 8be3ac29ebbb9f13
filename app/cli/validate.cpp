// spinseek validate: whether a result can be believed.
#include <memory>

#include "app/cli/command.h"
#include "app/scoring/open.h"
#include "app/screen/container.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kInvalid = 1;

struct Arguments {
  fs::path result;
  std::optional<fs::path> other;
  std::optional<fs::path> unit;
};

struct CheckedResult {
  std::string bytes;
  u64 unit_id = 0;
};

CheckedResult check(const fs::path& path, const WorkUnit* unit) {
  return parse_file(path, [unit](const std::string& bytes) {
    const Result result = parse_result(bytes);
    // A file in any other form would never equal an honest one.
    if (result.file != bytes) throw InputError("it is not written as spinseek writes");
    if (unit != nullptr) unit->verify(result);
    return CheckedResult{bytes, result.unit_id};
  });
}

void judge(const Arguments& arguments, const WorkUnit* unit) {
  const CheckedResult first = check(arguments.result, unit);
  if (!arguments.other) return;
  const CheckedResult second = check(*arguments.other, nullptr);
  if (first.bytes != second.bytes) {
    throw InputError("{} and {} {}", arguments.result.string(), arguments.other->string(),
                     first.unit_id == second.unit_id ? "answer the same work unit differently"
                                                     : "answer different work units");
  }
}

int run(const Arguments& arguments) {
  // A bad unit is the caller's fault and no verdict on the result, so it keeps status 2.
  const UnitPtr unit = arguments.unit ? read_work_unit(*arguments.unit) : nullptr;
  try {
    judge(arguments, unit.get());
  } catch (const InputError& error) {
    log::info("invalid: {}", error.what());
    return kInvalid;
  }
  log::info("{} is well formed{}{}", arguments.result.string(),
            unit ? ", true to its work unit" : "",
            arguments.other ? ", and equal to " + arguments.other->string() : "");
  return 0;
}

Action declare(Flags& flags) {
  const auto arguments = std::make_shared<Arguments>();
  flags.required("RESULT", arguments->result, "A result from 'spinseek crunch' or a volunteer");
  flags.option("OTHER", arguments->other, "A second result, which must be the same");
  flags.option("--unit", arguments->unit, "The work unit, to score the candidates again");
  return [arguments] { return run(*arguments); };
}

const Command command(50, "validate", "Check a result; exit 0 if it is valid, else 1", declare);

}  // namespace
}  // namespace spinseek::cli
