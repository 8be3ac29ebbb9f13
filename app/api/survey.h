// Many sources with one budget. Each is an ordinary search in a folder of its own.
#pragma once

#include "app/report/survey_report.h"
#include "app/request/plan_request.h"

namespace spinseek::api {

struct SurveySource {
  std::string name;
  PlanRequest request;  // its `out` is the survey's to set; with a `budget`, it takes no share
  double share = 1;
  std::string fault{};  // why it cannot be searched, if that is known already
};

struct SurveyRequest {
  enum class Step {
    search,
    plan,   // for other machines
    merge,  // what they returned
  };

  std::vector<SurveySource> sources;  // at least one, with names whose folders differ
  std::optional<Seconds> budget;      // for all of them
  std::filesystem::path out;
  Step step = Step::search;
  // For a merge: it has a folder of results for each search id. Those in `out` count too.
  std::optional<std::filesystem::path> results{};
  std::string command{};  // for the pages
};

struct SurveyReport {
  std::vector<SourceOutcome> sources;
  bool machine_failed = false;  // for any of them
};

// A source that fails gets that verdict, and the rest go on. It writes survey.csv, survey.json and
// survey.html as it goes. The same request resumes.
SurveyReport survey(const SurveyRequest& request, Observer& observer);

}  // namespace spinseek::api
