#include "app/report/publish.h"

#include "app/report/result_json.h"
#include "app/report/wording.h"
#include "app/runtime/files.h"
#include "app/runtime/log.h"

namespace spinseek {

void publish(const Findings& findings, std::span<const Photon> /*photons*/,
             const std::filesystem::path& folder, bool print_json) {
  constexpr std::size_t kInsignificantRows = 8;
  const std::string json = result_json(findings);
  write_file(folder / "result.json", json);
  fmt::print("{}", print_json ? json : aligned_text(candidate_table(findings, kInsignificantRows)));
  std::fflush(stdout);
  if (!findings.missing.empty()) {
    log::warning("{} of {} work units are missing: {}", findings.missing_units(),
                 findings.search.unit_count, spoken_units(findings.missing));
  }
  log::line(verdict(findings));
}

}  // namespace spinseek
