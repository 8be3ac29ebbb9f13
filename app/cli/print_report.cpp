#include "app/cli/print_report.h"

#include <cstdio>

#include "app/report/coverage.h"
#include "app/report/wording.h"
#include "base/error.h"
#include "base/log.h"

namespace spinseek::cli {

int print_report(const Report& report, bool as_json) {
  constexpr std::size_t kInsignificantRows = 8;
  fmt::print("{}",
             as_json ? report.json : aligned_text(candidate_table(report, kInsignificantRows)));
  if (!as_json && !report.findings.regions.empty() && !report.findings.detected())
    fmt::print("\n{}", aligned_text(region_table(report.findings)));
  std::fflush(stdout);
  log::line(format_verdict(report));
  return 0;
}

int print_report(const api::SurveyReport& report, bool as_json) {
  const std::vector<SourceOutcome>& sources = report.sources;
  fmt::print("{}", as_json ? survey_json(sources) : aligned_text(survey_table(sources)));
  std::fflush(stdout);
  log::line(survey_summary(sources));
  return report.machine_failed ? kMachineFailure : report.input_failed ? kBadInput : 0;
}

}  // namespace spinseek::cli
