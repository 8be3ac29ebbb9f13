#include "app/folder/survey_files.h"

#include <nlohmann/json.hpp>

#include "app/folder/plan_folder.h"
#include "app/unit/envelope.h"
#include "base/files.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSurveyFile = "survey.json";

// A list that named any other place could make a merge write outside its folder.
bool is_source_folder(const fs::path& place) {
  return place.parent_path() == "sources" && !place.filename().string().starts_with('.');
}

}  // namespace

bool holds_survey(const fs::path& folder) { return is_there(folder / kSurveyFile); }

std::vector<SourceOutcome> parse_survey(std::string_view json) {
  std::vector<SourceOutcome> sources;
  try {
    const auto parsed = nlohmann::json::parse(json);
    for (const auto& row : parsed.at("sources")) {
      sources.push_back({row.at("name"), row.at("folder"),
                         verdict_named(row.at("verdict").get<std::string>()), row.at("summary")});
    }
  } catch (const std::exception&) {
    sources.clear();
  }
  if (sources.empty() || !std::ranges::all_of(sources, is_source_folder, &SourceOutcome::folder)) {
    throw InputError("it is damaged, or not spinseek's; remove it or choose another `out`");
  }
  return sources;
}

std::vector<SourceOutcome> read_survey(const fs::path& folder) {
  if (!holds_survey(folder)) return {};
  return parse_file(folder / kSurveyFile, parse_survey);
}

void write_survey(const std::vector<SourceOutcome>& sources, const fs::path& folder,
                  const std::string& command) {
  write_file(folder / kSurveyFile, survey_json(sources));
  write_file(folder / "survey.csv", survey_csv(sources));
  write_file(folder / "survey.html", survey_page(sources, command));
}

}  // namespace spinseek
