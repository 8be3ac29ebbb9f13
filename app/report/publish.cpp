#include "app/report/publish.h"

#include <algorithm>
#include <cstdio>

#include "app/fit/last_fit.h"
#include "app/fit/solution.h"
#include "app/report/page.h"
#include "app/report/plots.h"
#include "app/report/result_json.h"
#include "app/report/wording.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kInsignificantRows = 8;

fs::path par_path(const fs::path& folder, std::size_t index) {
  return folder / fmt::format("candidate-{}.par", index + 1);
}

// Further results can show an earlier candidate to be an echo. Its file may have been edited since.
void warn_of_old_par_files(const Findings& findings, const fs::path& folder) {
  std::size_t index = std::ranges::count(findings.candidates, true, &Candidate::significant);
  for (std::error_code ignored; fs::exists(par_path(folder, index), ignored); ++index) {
    log::warning("{}: it is left from an earlier run, and is none of these candidates",
                 par_path(folder, index).string());
  }
}

// Writes the candidate's par file.
PageSection solve(const Findings& findings, std::size_t index, const TimingModel& start,
                  const std::optional<UnitPhotons>& photons, const fs::path& folder) {
  const fs::path path = par_path(folder, index);
  PageSection section{fmt::format("Candidate {}", index + 1), {}, {}, {}};
  LastFit fit{start, {}, findings.candidates[index].h.value_or(0)};
  if (photons) {
    fit = last_fit(start, findings.search.box, *photons);
    std::vector<std::string> free;
    free.reserve(fit.uncertainties.size());
    for (const ParUncertainty& term : fit.uncertainties) free.push_back(term.key);
    section.note = fmt::format("H = {:.1f} after the last fit, of {}.", fit.h, listed(free));
    section.figures = pulsar_figures(fit.model, photons->fold(fit.model));
  } else {
    section.note = "No last fit and no plots, for want of photons: give merge any --unit.";
  }
  section.par = format_fitted_par(fit);
  write_file(path, section.par);
  log::info("{}: {}", path.string(), section.note);
  return section;
}

std::vector<PageSection> sections_of(const Findings& findings, const TimingModel& known,
                                     std::span<const Photon> unit_photons, const fs::path& folder) {
  std::optional<UnitPhotons> photons;
  if (!unit_photons.empty()) photons.emplace(unit_photons, findings.search);
  std::vector<PageSection> sections;
  for (std::size_t i = 0; i < findings.candidates.size(); ++i) {
    const Candidate& candidate = findings.candidates[i];
    const TimingModel model = model_of(candidate.spin, findings.search, known);
    if (candidate.significant) {
      sections.push_back(solve(findings, i, model, photons, folder));
    } else if (sections.empty() && candidate.h && photons) {
      sections.push_back({fmt::format("Candidate {}, which is not significant", i + 1),
                          "The best of a search's noise looks much like a faint pulsar.",
                          pulsar_figures(model, photons->fold(model)),
                          {}});
    }
  }
  return sections;
}

}  // namespace

void publish(const Findings& findings, std::span<const Photon> photons, const fs::path& folder,
             bool print_json) {
  const std::string json = result_json(findings);
  write_file(folder / "result.json", json);
  fmt::print("{}", print_json ? json : aligned_text(candidate_table(findings, kInsignificantRows)));
  std::fflush(stdout);
  if (!findings.missing.empty()) {
    log::warning("missing {} of {} work units: {}", findings.missing_units(),
                 findings.search.unit_count, spoken_units(findings.missing));
  }
  log::line(verdict(findings));

  const TimingModel known = known_model(findings.search);
  const fs::path page = folder / "report.html";
  write_file(page,
             search_page(known.name, findings, sections_of(findings, known, photons, folder)));
  warn_of_old_par_files(findings, folder);
  log::info("wrote {} and {}", (folder / "result.json").string(), page.string());
}

}  // namespace spinseek
