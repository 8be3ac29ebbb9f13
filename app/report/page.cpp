#include "app/report/page.h"

#include <fmt/core.h>

#include <cmath>

#include "app/fit/solution.h"
#include "app/photons/statistics.h"
#include "app/plan/search_photons.h"
#include "app/report/coverage.h"
#include "app/report/html.h"
#include "app/report/plots.h"
#include "app/report/wording.h"
#include "app/statistics/significance.h"
#include "app/timing/par_file.h"
#include "base/text.h"

namespace spinseek {
namespace {

Table properties_table(const PulsarProperties& star) {
  Table table{
      {"P (ms)", "Ṗ"},
      {fmt::format("{:.9g}", 1e3 * star.period_seconds), fmt::format("{:.4g}", star.period_rate)}};
  const auto column = [&](const char* heading, const std::optional<double>& value) {
    if (!value) return;
    table[0].emplace_back(heading);
    table[1].push_back(fmt::format("{:.3g}", *value));
  };
  column("age (yr)", star.age_years);
  column("Ė (erg/s)", star.power_erg_per_second);
  column("B (G)", star.field_gauss);
  column("least companion mass (M☉)", star.least_companion_solar_masses);
  return table;
}

std::string section_html(const PageSection& section) {
  std::string html = fmt::format("<h2>{}</h2><p>{}</p>\n", markup_escaped(section.heading),
                                 markup_escaped(section.note));
  for (const std::string& warning : section.warnings) {
    html += fmt::format("<p class=\"warning\">{}</p>\n", markup_escaped(warning));
  }
  if (section.properties) html += table_html(properties_table(*section.properties));
  html += fmt::format("<div class=\"figures\">{}</div>\n", section.figures);
  return section.par.empty() ? html : html + "<pre>" + markup_escaped(section.par) + "</pre>\n";
}

std::string format_range(Range range) {
  return range.fixed() ? fmt::format("{:.12g}", range.low)
                       : fmt::format("{:.12g} to {:.12g}", range.low, range.high);
}

std::string flux_html(const Outcome& outcome, double energy_flux) {
  const Findings& findings = outcome.findings;
  std::string text;
  if (outcome.verdict() == Verdict::pulsar) {
    const PulseTemplate& pulse = outcome.solutions.front().fit.value().pulse;
    const double share = std::min(-std::ranges::min(pulse.excess_table()), 1.0);
    if (share > 0) {
      text = fmt::format("The pulse holds {} of that above its lowest level, or {:.2g} erg/cm²/s.",
                         format_fraction(share), share * energy_flux);
    }
  } else if (findings.gives_limit() && findings.limit().whole.narrow <= 1) {
    text = fmt::format("At 90% confidence, one narrow peak holds under {:.2g} erg/cm²/s of that.",
                       findings.limit().whole.narrow * energy_flux);
  }
  if (text.empty() || !(energy_flux > 0)) return "";
  return fmt::format(
      "<h2>Pulsed flux</h2><p>The catalogue gives the source {:.3g} erg/cm²/s above 100 MeV. "
      "{}</p>\n",
      energy_flux, text);
}

std::string facts_html(const Findings& findings, const Provenance& provenance) {
  const SearchInfo& search = findings.search;
  const SearchSummary& summary = search.summary;
  const Box& box = search.box;
  const Mjd epoch = epoch_of(search);
  std::string html = "<h2>What was searched</h2><table class=\"facts\">";
  const auto fact = [&](std::string_view name, const std::string& value) {
    if (value.empty()) return;
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", name, markup_escaped(value));
  };
  fact("command", provenance.command);
  fact("input", listed(provenance.files));
  fact("weights", provenance.weighting);
  fact("times", provenance.timing);
  fact("f0 (Hz)", format_range(box[kF0]) + " at MJD " + format_mjd(epoch));
  fact("f1 (Hz/s)",
       format_range(box[kF1]) + (findings.regions.empty() ? "" : ", within the regions above"));
  if (known_model(search).position) {
    fact("position", fmt::format("within {:.4g} arcseconds of {:.6f}, {:.6f} degrees",
                                 box[kEast].high / kRadiansPerDegree * 3600, search.ra_degrees,
                                 search.dec_degrees));
  }
  fact("priors", format_priors(search.priors));
  if (box[kFb].low > 0) {
    fact("pb (d)", format_range(periods_in_days(box)));
    fact("a1 (lt-s)", format_range(box[kA1]));
    fact("tasc (MJD)",
         format_range({(epoch + box[kTasc].low).days(), (epoch + box[kTasc].high).days()}));
  }
  fact("work units", findings.missing.empty() ? fmt::format("{}, all done", search.unit_count)
                                              : fmt::format("{}; missing: {}", search.unit_count,
                                                            format_units(findings.missing)));
  if (!findings.regions.empty()) {
    fact("photons", std::to_string(summary.photons));
    return html + "</table>\n";
  }
  fact("photons",
       fmt::format("{}, of which {} were screened", summary.photons, summary.screened_photons));
  fact("grid", fmt::format("window {} s, mismatch {}, {:.3g} cells", summary.window_seconds,
                           summary.mismatch, summary.cells));
  fact("significant", fmt::format("H over {:.1f}, for a false-alarm probability under {}",
                                  significant_h(summary), kSignificantProbability));
  fact("sensitivity", "a pulsed fraction of " + format_limit(findings.limit()) + "." +
                          if_steady(findings.limit(), findings.steady_limit()));
  return html + "</table>\n";
}

}  // namespace

std::string search_page(const Outcome& outcome, const std::vector<PageSection>& sections,
                        const Provenance& provenance) {
  constexpr std::size_t kInsignificantRows = 5;
  const Findings& findings = outcome.findings;
  const std::string name = known_model(findings.search).name;
  std::string body =
      "<h2>Candidates</h2>" + table_html(candidate_table(outcome, kInsignificantRows));
  for (const PageSection& section : sections) body += section_html(section);
  if (!findings.regions.empty()) {
    body += section_html({"Depth by region",
                          "Darker is deeper, and a blank was not searched. Dots are known pulsars, "
                          "dashed lines hold most of them, and a ring is a pulsar found here.",
                          depth_figures(findings, provenance.population),
                          {}}) +
            table_html(region_table(findings));
  }
  return html_document(
      name.empty() ? "Pulsar search" : name, format_verdict(outcome),
      outcome.verdict() == Verdict::pulsar,
      body + flux_html(outcome, provenance.energy_flux) + facts_html(findings, provenance));
}

std::string fold_page(const TimingModel& model, const Folded& folded, double log_trials) {
  const HTest test = h_test(folded.phase_turns, folded.weights);
  SearchSummary search;
  search.log_coherent_trials = log_trials;
  search.noise_tail = noise_tail(folded.weights);
  const bool found = is_significant(test.h, search);
  const std::string summary = fmt::format("{} at {:.7f} Hz: H = {:.1f}, with harmonics up to {}.",
                                          found ? "Pulsed" : "No significant pulse",
                                          model.spin.at(0), test.h, test.harmonics);
  const std::string note = fmt::format(
      "{} photons. {}", folded.weights.size(),
      log_trials > 0
          ? "The verdict counts the trials of the search that gave this solution."
          : "The verdict is for one trial, so it holds only if the solution did not come "
            "from a search of these photons.");
  return html_document(model.name.empty() ? "Folded photons" : model.name, summary, found,
                       section_html({"The fold",
                                     note,
                                     pulsar_figures(model, folded) + energy_figures(folded),
                                     format_portable_par(model),
                                     {},
                                     properties_of(model)}));
}

}  // namespace spinseek
