#include <doctest/doctest.h>

#include "app/report/result_json.h"
#include "app/report/survey_report.h"
#include "app/request/source_table.h"

namespace spinseek {
namespace {

SourceOutcome outcome_among(std::size_t sources, double log10_chance) {
  Findings findings;
  findings.followed_up = true;
  Candidate& best = findings.candidates.emplace_back();
  best.spin[kF0] = 30;
  best.h = 100;
  best.log10_false_alarm = log10_chance;
  best.significant = true;
  SourceOutcome outcome{"A", "sources/A"};
  outcome.take(result_json(Judge(std::nullopt).judge(findings, 0)), sources);
  return outcome;
}

TEST_CASE("a survey's sources count as trials") {
  CHECK(outcome_among(1, -4).verdict == SourceOutcome::Verdict::pulsar);
  CHECK(outcome_among(100, -5.1).verdict == SourceOutcome::Verdict::pulsar);
  const SourceOutcome weak = outcome_among(100, -4);
  CHECK(weak.verdict == SourceOutcome::Verdict::marginal);
  CHECK(weak.summary.starts_with("Among 100 sources"));
}

TEST_CASE("a source's folder is one plain name") {
  CHECK(folder_name("4FGL J0030.4+0451") == "4FGL_J0030.4+0451");
  CHECK(folder_name("../a/b") == "_._a_b");
  CHECK(folder_name("-α") != folder_name("-β"));
}

}  // namespace
}  // namespace spinseek
