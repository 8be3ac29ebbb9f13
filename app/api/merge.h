// From the results of work units to what a search gives.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/report/report.h"
#include "app/run/inputs.h"
#include "app/run/observer.h"

namespace spinseek::api {

struct MergeRequest {
  std::vector<ResultInput> results;  // a folder stands for its *.result files, or its regions'
  // Any unit of the search, for the last fit and the plots. Default: one that is beside the results
  // or in `out`.
  std::optional<UnitInput> unit;
  // The folder for the report's files. A long merge saves its state there, and goes on from it.
  std::optional<std::filesystem::path> out;
  std::optional<std::filesystem::path> plan{};  // the plan's folder, in place of `unit`
  std::string command{};                        // for the page
};

Report merge(const MergeRequest& request, Observer& observer);

}  // namespace spinseek::api
