// spinseek crunch: one work unit to its result.
#include <memory>

#include "app/cli/command.h"
#include "app/cli/local_run.h"
#include "app/scoring/open.h"
#include "base/error.h"
#include "base/log.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  fs::path unit;
  fs::path out;
  RunFlags run;
};

// Before hours of work, not after.
void prepare_output(const fs::path& out, const fs::path& unit) {
  std::error_code error;
  if (!out.has_filename() || fs::is_directory(out, error)) {
    throw InputError("--out: '{}' is not a file's name", out.string());
  }
  if (fs::equivalent(out, unit, error)) {
    throw InputError("--out: {} is the work unit itself", out.string());
  }
  if (fs::exists(out, error)) return;
  error.clear();
  if (out.has_parent_path()) fs::create_directories(out.parent_path(), error);
  const fs::path probe = fs::path(out) += ".probe";
  if (!error) error = platform::replace_file(probe, "");
  if (error == std::errc::no_space_on_device) return;  // which may pass before the result is due
  if (error) throw InputError("--out: cannot write {}: {}", out.string(), error.message());
  fs::remove(probe, error);
}

int run(const Arguments& arguments) {
  const UnitPtr unit = read_work_unit(arguments.unit);
  prepare_output(arguments.out, arguments.unit);
  LocalRun local(arguments.run);
  const Result result = local.run(*unit, arguments.out);
  if (local.units_already_done() > 0) {
    log::info("{} already answers this unit; remove it to crunch again", arguments.out.string());
  } else {
    log::info("wrote {} after {}; the best S is {:.2f}", arguments.out.string(),
              spoken_duration(local.usage().wall), result.peaks.front().s);
  }
  return 0;
}

Action declare(Flags& flags) {
  const auto arguments = std::make_shared<Arguments>();
  flags.required("UNIT", arguments->unit, "A work unit from 'spinseek plan'");
  flags.required("--out", arguments->out, "The result file; checkpoints are kept beside it");
  arguments->run.declare(flags);
  return [arguments] { return run(*arguments); };
}

const Command command(30, "crunch", "Run one work unit; run again, it resumes", declare);

}  // namespace
}  // namespace spinseek::cli
