#include "app/report/report.h"

#include <algorithm>

#include "app/fit/solution.h"
#include "app/report/fit_json.h"
#include "app/report/plots.h"
#include "app/report/result_json.h"
#include "app/report/timing_plots.h"
#include "app/report/wording.h"
#include "app/timing/par_file.h"
#include "base/editable_file.h"
#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJsonFile = "result.json";
constexpr const char* kPageFile = "report.html";

fs::path fit_path(const fs::path& folder, std::size_t index, const char* ending = "par") {
  return folder / fmt::format("candidate-{}.{}", index + 1, ending);
}

// Further results can show an earlier candidate to be an echo. Its file may have been edited since.
void warn_of_old_par_files(const Findings& findings, const fs::path& folder) {
  std::size_t index = std::ranges::count(findings.candidates, true, &Candidate::significant);
  for (std::error_code ignored; fs::exists(fit_path(folder, index), ignored); ++index) {
    log::warning("{}: it is left from an earlier run, and is none of these candidates",
                 fit_path(folder, index).string());
  }
}

std::string format_fit(const LastFit& fit) {
  if (!fit.is_fitted()) return fmt::format("H = {:.1f}.", fit.h);
  std::string terms;
  const auto add = [&](const std::string& term) { terms += (terms.empty() ? "" : ", ") + term; };
  for (const ParLine& line : portable_par_lines(fit.model, fit.uncertainties)) {
    if (line.sigma && !line.key.starts_with("GL")) add(line.key);
  }
  if (!fit.model.glitches.empty()) {
    const std::size_t count = fit.model.glitches.size();
    add(fmt::format("{} glitch{}", count, count > 1 ? "es" : ""));
  }
  if (fit.spin_noise) add(fmt::format("timing noise of {:.2g} turns", fit.spin_noise->rms_turns));
  if (fit.orbit_noise) add("a wandering orbit");
  return fmt::format("H = {:.1f} after the last fit, of {}.", fit.h,
                     terms.empty() ? "no term" : terms);
}

// A solution that gives no phases costs only its own plots.
template <class Draw>
std::string figures_if_possible(Draw draw) {
  try {
    return draw();
  } catch (const InputError& error) {
    log::warning("a candidate has no plots: {}", error.what());
    return "";
  }
}

PageSection fitted_section(std::size_t index, const LastFit& fit,
                           const std::optional<UnitPhotons>& photons) {
  PageSection section{fmt::format("Candidate {}", index + 1),
                      "No last fit and no plots, for want of photons: give merge any work unit.",
                      {},
                      format_fitted_par(fit),
                      fit.warnings,
                      properties_of(fit.model)};
  if (photons) {
    section.note = format_fit(fit);
    section.figures = figures_if_possible([&] {
      const Folded folded = photons->fold(fit.model);
      return pulsar_figures(fit.model, folded) + timing_figures(fit, folded);
    });
  }
  return section;
}

// Fills in the report's fits. Their sections come first, in the same order.
std::vector<PageSection> fit_candidates(Report& report, const std::vector<FitStart>& starts,
                                        const std::optional<UnitPhotons>& photons) {
  const Findings& findings = report.findings;
  std::vector<PageSection> sections;
  for (std::size_t i = 0; i < findings.candidates.size(); ++i) {
    const Candidate& candidate = findings.candidates[i];
    const TimingModel& guess = starts[i].guess;
    if (candidate.significant) {
      report.fits.push_back(photons ? last_fit(starts[i], *photons)
                                    : LastFit{guess, {}, candidate.h.value_or(0)});
      sections.push_back(fitted_section(i, report.fits.back(), photons));
    } else if (sections.empty() && candidate.h && photons) {
      sections.push_back(
          {fmt::format("Candidate {}, which is not significant", i + 1),
           "The best of a search's noise looks much like a faint pulsar.",
           figures_if_possible([&] { return pulsar_figures(guess, photons->fold(guess)); }),
           {}});
    }
  }
  if (!photons || !findings.regions.empty()) return sections;
  if (std::string figure = statistic_figure(findings, *photons); !figure.empty()) {
    sections.push_back({"S against noise",
                        "Candidates of noise lie on the curve, or below it where they were not the "
                        "screen's best. One far to its right is a signal of some kind.",
                        std::move(figure),
                        {}});
  }
  return sections;
}

void write_fits_and_page(const Report& report, const std::vector<PageSection>& sections,
                         bool has_photons, const fs::path& folder) {
  for (std::size_t i = 0; i < report.fits.size(); ++i) {
    const LastFit& fit = report.fits[i];
    const std::string par = fit_path(folder, i).string();
    write_editable_file(fit_path(folder, i), sections[i].par);
    write_file(fit_path(folder, i, "json"), fit_json(fit));
    if (fit.is_fitted()) write_file(fit_path(folder, i, "template"), format_template(fit.pulse));
    log::info("{}: {}", par,
              has_photons
                  ? sections[i].note
                  : "No last fit and no plots, for want of photons: give merge any `unit`.");
    for (const std::string& warning : fit.warnings) log::warning("{}: {}", par, warning);
  }
  write_file(folder / kPageFile, report.page);
  warn_of_old_par_files(report.findings, folder);
  log::info("wrote {} and {}", (folder / kJsonFile).string(), (folder / kPageFile).string());
}

}  // namespace

void write_interim_report(const Findings& findings, const fs::path& folder,
                          const Provenance& provenance) {
  write_file(folder / kJsonFile, result_json(findings));
  write_file(folder / kPageFile,
             search_page(known_model(findings.search).name, findings, {}, provenance));
}

Report make_report(Findings findings, std::span<const Photon> photons,
                   const std::optional<fs::path>& folder, const Provenance& provenance) {
  std::vector<FitStart> starts;
  for (const Candidate& candidate : findings.candidates) {
    starts.push_back(fit_start(candidate, findings.search_of(candidate)));
  }
  std::optional<UnitPhotons> arrivals;
  if (!photons.empty()) arrivals.emplace(photons, findings.search);
  return make_report(std::move(findings), starts, arrivals, folder, provenance);
}

Report make_report(Findings findings, const std::vector<FitStart>& starts,
                   const std::optional<UnitPhotons>& photons, const std::optional<fs::path>& folder,
                   const Provenance& provenance) {
  if (!findings.missing.empty()) {
    log::warning("missing {} of {} work units: {}", findings.missing_units(),
                 findings.search.unit_count, format_units(findings.missing));
  }
  Report report;
  report.findings = std::move(findings);
  report.json = result_json(report.findings);
  if (folder) write_file(*folder / kJsonFile, report.json);  // before a fit can be interrupted

  for (const FitStart& start : starts) report.models.push_back(start.guess);
  const std::vector<PageSection> sections = fit_candidates(report, starts, photons);
  report.page =
      search_page(known_model(report.findings.search).name, report.findings, sections, provenance);
  if (folder) write_fits_and_page(report, sections, photons.has_value(), *folder);
  return report;
}

}  // namespace spinseek
