// A survey's own files. survey.json lists its sources, and survey.csv and survey.html repeat it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/report/survey_report.h"

namespace spinseek {

bool holds_survey(const std::filesystem::path& folder);

// The name, folder, verdict and summary of each source. Throws InputError.
std::vector<SourceOutcome> parse_survey(std::string_view json);

// A folder that holds no survey has no sources. Throws InputError, naming the file.
std::vector<SourceOutcome> read_survey(const std::filesystem::path& folder);

void write_survey(const std::vector<SourceOutcome>& sources, const std::filesystem::path& folder,
                  const std::string& command);

}  // namespace spinseek
