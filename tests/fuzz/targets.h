// Each parser that we wrote, as a function of arbitrary bytes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/unit/result.h"

namespace spinseek::fuzz {

struct Target {
  // Whether the parser took the bytes. Any exception, like any crash, is a bug.
  bool (*accepts)(std::string_view bytes);
  // Inputs that it takes.
  std::vector<std::string> (*seeds)();
};

const std::map<std::string, Target>& targets();

// The binary formats' targets take an input both as a file and as contents, which they seal so that
// it gets past the checksum. So their seeds are of both kinds.
std::vector<std::string> par_seeds();
std::vector<std::string> table_seeds();
std::vector<std::string> work_unit_seeds();
std::vector<std::string> result_seeds();
std::vector<std::string> checkpoint_seeds();
std::vector<std::string> plan_seeds();
std::vector<std::string> plan_summary_seeds();
std::vector<std::string> survey_seeds();
std::vector<std::string> job_seeds();
std::vector<std::string> merge_state_seeds();
std::vector<std::string> source_name_seeds();
std::vector<std::string> prior_seeds();
std::vector<std::string> app_config_seeds();

// These parse a whole file and use it, or throw InputError.
void open_plan(std::string_view file);
void open_plan_summary(std::string_view json);
void open_survey(std::string_view json);
void open_job(std::string_view file);
void open_merge_state(std::string_view file);
void open_source_name(std::string_view text);
void open_prior(std::string_view text);
void open_app_config(std::string_view text);

// Whether any caller of the table reader took the bytes.
bool table(std::string_view bytes);

// The units that the checkpoints belong to, one of each format.
const std::vector<WorkUnit>& small_units();

}  // namespace spinseek::fuzz
