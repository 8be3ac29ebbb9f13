// From the results of work units to what a search or a survey gives.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/api/survey.h"
#include "app/report/report.h"
#include "app/run/observer.h"

namespace spinseek::api {

struct MergeRequest {
  std::vector<std::filesystem::path> results;  // files, or folders as GatheredResults takes them
  // The folder for the report's files. A long merge saves its state there, and goes on from it.
  std::filesystem::path out;
  // The search's folder. By default it is the first of the above that holds a search.
  std::optional<std::filesystem::path> plan{};
  // Any unit of the search, for the last fit and the plots. By default it is one that lies beside
  // the plan, beside the results or in `out`.
  std::optional<std::filesystem::path> unit{};
  std::string command{};  // for the page
};

std::variant<Report, SurveyReport> merge(const MergeRequest& request, Observer& observer);

}  // namespace spinseek::api
