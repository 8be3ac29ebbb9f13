// How far a stored search is, and what it has found so far.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/folder/work_list.h"
#include "app/report/survey_report.h"
#include "app/run/observer.h"

namespace spinseek::api {

struct Status {
  bool is_survey = false;
  u64 units = 0;
  u64 done = 0;
  ModelSeconds left{};
  std::optional<Seconds> left_at_recent_pace{};
  std::vector<SourceOutcome> sources{};
  Table candidates{};     // the best, with headings
  bool is_merged = true;  // The folder's reports count every result.
  std::string json{};
};

// It takes no lock, and writes only what spares the next call from reading the same results again.
Status status(const std::filesystem::path& folder, Observer& observer);

}  // namespace spinseek::api
