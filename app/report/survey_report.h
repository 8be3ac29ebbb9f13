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
  enum class Verdict { pulsar, marginal, unexplained, neighbour, failed, waiting, nothing };

  std::string name;
  std::string folder;  // from the survey's
  Verdict verdict = Verdict::waiting;
  std::string summary{};  // a sentence or two
  std::vector<std::string> warnings{};
  std::string result{};  // what the tables take from its result.json, if it has one

  // Takes the source's own result.json. `sources` is how many the survey has. `said` stands in for
  // the summary, which the files of release 0.2 lack.
  void take(std::string_view result_json, std::size_t sources, const std::string& said = {});
  // The same for a result.json that an earlier run left, and what that run said of it, if anything.
  void recall(std::string_view result_json, const SourceOutcome* earlier, std::size_t sources);

  bool is_finished() const { return verdict != Verdict::waiting && verdict != Verdict::failed; }

  // A source that already has a finished verdict keeps it, and the cause becomes a warning.
  void fail(const std::string& cause);
  // The same, where the verdict is that of another search than the row now asks for. Its limits do
  // not hold for that row, so they are left out.
  void disown(const std::string& cause);
};

const char* name_of(SourceOutcome::Verdict verdict);
// Throws InputError for any other name.
SourceOutcome::Verdict verdict_named(std::string_view name);

// Such as "100 sources: 2 pulsar, 1 failed, 97 nothing."
std::string survey_summary(const std::vector<SourceOutcome>& sources);
// A few columns, for the terminal.
Table survey_table(const std::vector<SourceOutcome>& sources);

std::string survey_csv(const std::vector<SourceOutcome>& sources);
std::string survey_json(const std::vector<SourceOutcome>& sources);
std::string survey_page(const std::vector<SourceOutcome>& sources, const std::string& command);

}  // namespace spinseek
