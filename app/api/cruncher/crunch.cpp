#include "app/api/cruncher/crunch.h"

#include "app/run/local_run.h"
#include "app/unit/envelope.h"
#include "base/outputs.h"
#include "base/platform.h"

namespace spinseek::api {
namespace {

namespace fs = std::filesystem;

// A fault of the output is found before hours of work, and not after.
void prepare_output(const fs::path& out) {
  std::error_code error;
  if (!out.has_filename() || fs::is_directory(out, error)) {
    throw InputError("`out`: '{}' is not a file's name", out.string());
  }
  if (without_gz(out) != out)
    throw InputError("`out`: {}: a result cannot be gzipped", out.string());
  check_collisions({{out, ".result"}}, {});
  if (fs::exists(out, error)) return;
  error.clear();
  if (out.has_parent_path()) fs::create_directories(out.parent_path(), error);
  const fs::path probe = fs::path(out) += ".probe";
  if (!error) error = platform::replace_file(probe, "");
  if (error == std::errc::no_space_on_device) return;  // which may pass before the result is due
  if (error) throw InputError("`out`: cannot write {}: {}", out.string(), error.message());
  fs::remove(probe, error);
}

// The unit's result, if an earlier run left it in `out`. Only a damaged result may be replaced.
std::optional<Result> answer_in(const fs::path& out, const WorkUnit& unit) {
  if (std::error_code ignored; !fs::is_regular_file(out, ignored) || fs::is_empty(out, ignored))
    return std::nullopt;
  if (!has_ending(out, ".result") &&
      !is_of_kind(FileKind::result, read_file(out, kMaxContentBytes))) {
    throw InputError("`out`: {} is there already, and is no result; choose another name",
                     out.string());
  }
  std::optional<Result> result = parse_if_whole(out, parse_result);
  if (result && result->unit_id != unit.id) {
    throw InputError("`out`: {} is the result of another work unit; choose another name",
                     out.string());
  }
  return result;
}

}  // namespace

Crunched crunch(const CrunchRequest& request, Observer& observer) {
  const log::Scope messages = listen(observer);
  request.run.check();
  const WorkUnit unit = read_work_unit(request.unit);
  std::optional<Result> earlier = answer_in(request.out, unit);
  LocalRun local(request.run, observer);
  local.expect(1);
  if (earlier) {
    local.skip(request.out);
    return {std::move(*earlier), local.usage(), true};
  }
  prepare_output(request.out);
  Result result = local.run(unit, request.out);
  return {std::move(result), local.usage(), false};
}

}  // namespace spinseek::api
