#include "app/api/cruncher/crunch.h"

#include "app/run/local_run.h"
#include "base/error.h"
#include "base/platform.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

// Before hours of work, not after.
void prepare_output(const fs::path& out, const UnitInput& unit) {
  std::error_code error;
  if (!out.has_filename() || fs::is_directory(out, error)) {
    throw InputError("`out`: '{}' is not a file's name", out.string());
  }
  const auto* unit_path = std::get_if<fs::path>(&unit);
  if (unit_path != nullptr && fs::equivalent(out, *unit_path, error)) {
    throw InputError("`out`: {} is the work unit itself", out.string());
  }
  if (fs::exists(out, error)) return;
  error.clear();
  if (out.has_parent_path()) fs::create_directories(out.parent_path(), error);
  const fs::path probe = fs::path(out) += ".probe";
  if (!error) error = platform::replace_file(probe, "");
  if (error == std::errc::no_space_on_device) return;  // which may pass before the result is due
  if (error) throw InputError("`out`: cannot write {}: {}", out.string(), error.message());
  fs::remove(probe, error);
}

}  // namespace

Crunched crunch(const CrunchRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.run.check();
  const WorkUnit unit = load_unit(request.unit);
  if (request.out) prepare_output(*request.out, request.unit);
  LocalRun local(request.run, observer);
  local.expect(1);
  Result result = request.out ? local.run(unit, *request.out) : local.run(unit).result;
  return {std::move(result), local.usage(), local.units_already_done() > 0};
}

}  // namespace spinseek::api
