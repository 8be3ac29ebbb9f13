#include "app/api/cruncher/validate.h"

#include "app/unit/envelope.h"
#include "app/unit/job_file.h"
#include "app/unit/verify.h"

namespace spinseek::api {
namespace {

Result checked(const ResultInput& input, const WorkUnit* unit) {
  const auto check = [unit](const std::string& bytes) {
    Result result = parse_result(bytes);
    // A file in any other form would never equal an honest one.
    if (result.file != bytes) throw InputError("it is not written as spinseek writes");
    if (unit != nullptr) verify_result(result, *unit);
    return result;
  };
  if (const auto* path = std::get_if<std::filesystem::path>(&input))
    return parse_file(*path, check);
  return with_file_name(name_of(input), [&] { return check(std::get<Result>(input).file); });
}

std::optional<WorkUnit> unit_of(const ValidateRequest& request) {
  if (!request.shared) return request.unit ? std::optional(load_unit(*request.unit)) : std::nullopt;
  const auto* job = request.unit ? std::get_if<std::filesystem::path>(&*request.unit) : nullptr;
  if (job == nullptr) throw InputError("`shared` needs `unit`, with a job's file");
  return read_unit_or_job(*job, *request.shared);
}

void judge(const ValidateRequest& request, const WorkUnit* unit) {
  const Result first = checked(request.result, unit);
  if (!request.other) return;
  const Result second = checked(*request.other, nullptr);
  if (first.scoring_version != second.scoring_version) {
    throw InputError("{} and {} come from different scorings, so neither confirms the other",
                     name_of(request.result), name_of(*request.other));
  }
  if (first.file != second.file) {
    throw InputError("{} and {} {}", name_of(request.result), name_of(*request.other),
                     first.unit_id == second.unit_id ? "answer the same work unit differently"
                                                     : "answer different work units");
  }
}

}  // namespace

Validity validate(const ValidateRequest& request) {
  const std::optional<WorkUnit> unit = unit_of(request);
  try {
    judge(request, unit ? &*unit : nullptr);
    return {true, {}};
  } catch (const InputError& error) {
    return {false, error.what()};
  }
}

}  // namespace spinseek::api
