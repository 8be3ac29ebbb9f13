#include "app/cli/print_report.h"

#include <cstdio>

#include "app/report/region_wording.h"
#include "app/report/wording.h"
#include "base/log.h"

namespace spinseek::cli {

void print_report(const Report& report, bool as_json) {
  constexpr std::size_t kInsignificantRows = 8;
  fmt::print("{}", as_json ? report.json
                           : aligned_text(candidate_table(report.findings, kInsignificantRows)));
  if (!as_json && !report.findings.regions.empty() && !report.findings.detected())
    fmt::print("\n{}", aligned_text(region_table(report.findings)));
  std::fflush(stdout);
  log::line(verdict(report.findings));
}

}  // namespace spinseek::cli
