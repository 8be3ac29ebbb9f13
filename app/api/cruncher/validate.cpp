#include "app/api/cruncher/validate.h"

#include "app/unit/envelope.h"
#include "app/unit/job_file.h"
#include "app/unit/verify.h"

namespace spinseek::api {
namespace {

Result checked(const std::filesystem::path& path, const WorkUnit* unit) {
  return parse_file(path, [unit](const std::string& bytes) {
    Result result = parse_result(bytes);
    // A file in any other form would never equal an honest one.
    if (result.file != bytes) throw InputError("it is not written as spinseek writes");
    if (unit != nullptr) verify_result(result, *unit);
    return result;
  });
}

std::optional<WorkUnit> unit_of(const ValidateRequest& request) {
  if (request.shared && !request.unit) throw InputError("`shared` needs `unit`, with a job's file");
  if (!request.unit) return std::nullopt;
  return request.shared ? read_unit_or_job(*request.unit, *request.shared)
                        : read_work_unit(*request.unit);
}

void judge(const ValidateRequest& request, const WorkUnit* unit) {
  const Result first = checked(request.result, unit);
  if (!request.other) return;
  const Result second = checked(*request.other, nullptr);
  if (first.scoring_version != second.scoring_version) {
    throw InputError("{} and {} come from different scorings, so neither confirms the other",
                     request.result.string(), request.other->string());
  }
  if (first.file != second.file) {
    throw InputError("{} and {} {}", request.result.string(), request.other->string(),
                     first.unit_id == second.unit_id ? "answer the same work unit differently"
                                                     : "answer different work units");
  }
}

}  // namespace

std::optional<std::string> validate(const ValidateRequest& request) {
  const std::optional<WorkUnit> unit = unit_of(request);
  try {
    judge(request, unit ? &*unit : nullptr);
    return std::nullopt;
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace spinseek::api
