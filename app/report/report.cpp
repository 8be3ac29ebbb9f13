#include "app/report/report.h"

#include <algorithm>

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

constexpr const char* kJsonFile = "result.json";
constexpr const char* kPageFile = "report.html";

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

PageSection fitted_section(std::size_t index, const LastFit& fit,
                           const std::optional<UnitPhotons>& photons) {
  PageSection section{fmt::format("Candidate {}", index + 1),
                      "No last fit and no plots, for want of photons: give merge any work unit.",
                      {},
                      format_fitted_par(fit)};
  if (photons) {
    std::vector<std::string> free;
    free.reserve(fit.uncertainties.size());
    for (const auto& [key, sigma] : fit.uncertainties) free.push_back(key);
    section.note = fmt::format("H = {:.1f} after the last fit, of {}.", fit.h, listed(free));
    section.figures = pulsar_figures(fit.model, photons->fold(fit.model));
  }
  return section;
}

// Fills in the report's fits. Their sections come first, in the same order.
std::vector<PageSection> fit_candidates(Report& report, std::span<const Photon> unit_photons) {
  const Findings& findings = report.findings;
  std::optional<UnitPhotons> photons;
  if (!unit_photons.empty()) photons.emplace(unit_photons, findings.search);
  std::vector<PageSection> sections;
  for (std::size_t i = 0; i < findings.candidates.size(); ++i) {
    const Candidate& candidate = findings.candidates[i];
    const TimingModel& model = report.models[i];
    if (candidate.significant) {
      report.fits.push_back(
          photons ? last_fit(fit_start(model, candidate.bends, findings.search.box), *photons)
                  : LastFit{model, {}, candidate.h.value_or(0)});
      sections.push_back(fitted_section(i, report.fits.back(), photons));
    } else if (sections.empty() && candidate.h && photons) {
      sections.push_back({fmt::format("Candidate {}, which is not significant", i + 1),
                          "The best of a search's noise looks much like a faint pulsar.",
                          pulsar_figures(model, photons->fold(model)),
                          {}});
    }
  }
  return sections;
}

void write_fits_and_page(const Report& report, const std::vector<PageSection>& sections,
                         const fs::path& folder) {
  for (std::size_t i = 0; i < report.fits.size(); ++i) {
    write_file(par_path(folder, i), sections[i].par);
    log::info("{}: {}", par_path(folder, i).string(),
              sections[i].figures.empty()
                  ? "No last fit and no plots, for want of photons: give merge any `unit`."
                  : sections[i].note);
  }
  write_file(folder / kPageFile, report.page);
  warn_of_old_par_files(report.findings, folder);
  log::info("wrote {} and {}", (folder / kJsonFile).string(), (folder / kPageFile).string());
}

}  // namespace

Report make_report(Findings findings, std::span<const Photon> photons,
                   const std::optional<fs::path>& folder) {
  if (!findings.missing.empty()) {
    log::warning("missing {} of {} work units: {}", findings.missing_units(),
                 findings.search.unit_count, spoken_units(findings.missing));
  }
  Report report;
  report.findings = std::move(findings);
  report.json = result_json(report.findings);
  if (folder) write_file(*folder / kJsonFile, report.json);  // before a fit can fail

  const TimingModel known = known_model(report.findings.search);
  for (const Candidate& candidate : report.findings.candidates) {
    report.models.push_back(model_of(candidate.spin, report.findings.search, known));
  }
  const std::vector<PageSection> sections = fit_candidates(report, photons);
  report.page = search_page(known.name, report.findings, sections);
  if (folder) write_fits_and_page(report, sections, *folder);
  return report;
}

}  // namespace spinseek
