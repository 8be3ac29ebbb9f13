// Searches many sources with one budget. Each is an ordinary search in a folder of its own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/report/survey_report.h"
#include "app/request/plan_request.h"
#include "app/run/observer.h"

namespace spinseek::api {

struct SurveySource {
  std::string name;
  PlanRequest request;  // The survey sets its `out`. With a `budget` of its own, it takes no share.
  double share = 1;
  std::string fault{};  // why it cannot be searched, if that is known already
};

struct SurveyRequest {
  enum class Step {
    search,
    plan,   // only, for other machines
    merge,  // what they returned, for which a source needs only its name
  };

  std::vector<SurveySource> sources;  // at least one, with names whose folders differ
  std::filesystem::path out;
  Step step = Step::search;
  std::optional<Seconds> budget{};               // for all of them
  std::optional<std::filesystem::path> table{};  // that the sources were read from
  // For a merge: the survey's folder, if that is not `out`, and results that lie elsewhere, as
  // GatheredResults takes them.
  std::optional<std::filesystem::path> plans{};
  std::vector<std::filesystem::path> results{};
  std::string command{};  // for the pages
};

struct SurveyReport {
  std::vector<SourceOutcome> sources;
  // Whether anything went wrong for any of them, even if that source keeps an earlier verdict.
  bool input_failed = false;
  bool machine_failed = false;
};

// If a source fails, the rest go on. It writes survey.csv, survey.json and survey.html as it goes,
// and the same request resumes.
SurveyReport survey(const SurveyRequest& request, Observer& observer);

}  // namespace spinseek::api
