// The verdicts of a survey, as a table, as JSON and as a page.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/report/wording.h"

namespace spinseek {

struct SourceOutcome {
  // From the most to the least worth a look. A marginal source has a pulsar by its own search's
  // trials, but not by the whole survey's.
  enum class Verdict { pulsar, marginal, unexplained, failed, waiting, nothing };

  std::string name;
  std::string folder;  // from the survey's
  Verdict verdict = Verdict::waiting;
  std::string summary{};  // a sentence or two
  std::vector<std::string> warnings{};
  std::string result{};  // its result.json, if it has one

  // `sources` is how many the survey has.
  void take(const Findings& findings, std::size_t sources);
};

const char* name_of(SourceOutcome::Verdict verdict);

// Such as "100 sources: 2 pulsar, 1 failed, 97 nothing."
std::string survey_summary(const std::vector<SourceOutcome>& sources);
// A few columns, for the terminal.
Table survey_table(const std::vector<SourceOutcome>& sources);

std::string survey_csv(const std::vector<SourceOutcome>& sources);
std::string survey_json(const std::vector<SourceOutcome>& sources);
std::string survey_page(const std::vector<SourceOutcome>& sources, const std::string& command);

}  // namespace spinseek
