#include "app/report/report.h"

#include <algorithm>

#include "app/fit/solution.h"
#include "app/report/plots.h"
#include "app/report/result_json.h"
#include "app/report/wording.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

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

PageSection fitted_section(std::size_t index, const Solution& solution,
                           const std::optional<UnitPhotons>& photons, const PhotonList* list) {
  const LastFit& fit = solution.fit.value();
  PageSection section{
      fmt::format("Candidate {}", index + 1),
      "No last fit and no plots, for want of photons: give merge any work unit, as its --unit.",
      {},
      solution.par(),
      fit.warnings,
      properties_of(fit.model)};
  if (photons) {
    section.note = format_fit(fit);
    section.figures = figures_if_possible([&] {
      const Folded folded = photons->fold(fit.model);
      const log::Scope quiet([](log::Severity, std::string_view) {});  // The fit told of its span.
      return pulsar_figures(fit.model, folded) + timing_figures(fit, folded) +
             (list != nullptr ? energy_figures(fold(*list, fit.model)) : "");
    });
  }
  return section;
}

// The sections of the fits come first, in their order.
std::vector<PageSection> sections_of(const Outcome& outcome,
                                     const std::optional<UnitPhotons>& photons,
                                     const PhotonList* list) {
  const Findings& findings = outcome.findings;
  std::vector<PageSection> sections;
  for (const Solution& solution : outcome.solutions) {
    if (solution.fit) sections.push_back(fitted_section(sections.size(), solution, photons, list));
  }
  if (!photons) return sections;
  for (std::size_t i = 0; i < findings.candidates.size() && sections.empty(); ++i) {
    if (!findings.candidates[i].h) continue;
    const TimingModel& model = outcome.solutions[i].model;
    sections.push_back(
        {fmt::format("Candidate {}, which is not significant", i + 1),
         "The best of a search's noise looks much like a faint pulsar.",
         figures_if_possible([&] { return pulsar_figures(model, photons->fold(model)); }),
         {}});
  }
  if (!findings.regions.empty()) return sections;
  if (std::string figure = statistic_figure(findings, *photons); !figure.empty()) {
    sections.push_back({"S against noise",
                        "Candidates of noise lie on the curve, or below it where they were not the "
                        "screen's best. One far to its right is a signal of some kind.",
                        std::move(figure),
                        {}});
  }
  return sections;
}

}  // namespace

Report make_report(Outcome outcome, const std::optional<UnitPhotons>& photons,
                   const Provenance& provenance) {
  const std::vector<PageSection> sections = sections_of(outcome, photons, provenance.photons);
  std::string json = result_json(outcome);
  std::string page = search_page(outcome, sections, provenance);
  std::vector<std::string> notes(
      std::ranges::count(outcome.findings.candidates, true, &Candidate::significant));
  for (std::size_t i = 0; i < notes.size(); ++i) notes[i] = sections[i].note;
  return {std::move(outcome), std::move(json), std::move(page), std::move(notes)};
}

}  // namespace spinseek
