#include "app/report/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/fit/solution.h"
#include "app/report/coverage.h"
#include "app/timing/unsteady_terms.h"
#include "base/text.h"

namespace spinseek {
namespace {

std::string format_chance(double log10_chance) {
  if (log10_chance > -3) return fmt::format("{:.2g}", std::pow(10, log10_chance));
  return fmt::format("1e{:.0f}", std::ceil(log10_chance));
}

std::string unexplained_verdict(const Candidate& peak, const SearchInfo& search) {
  constexpr double kDoppler = 2e-4;
  const double hertz = peak.spin[kF0];
  const double radius = std::max(3 * search.box[kEast].high / kRadiansPerDegree * 3600, 120.0);
  return fmt::format(
      "Unexplained: a peak at {:.7f} Hz has S = {:.1f}, far above noise, but does not cohere, so "
      "there is no upper limit. A wrong position, an orbit, timing noise or a burst could do that. "
      "Try "
      "again with --f0 {:.7g}:{:.7g} --sky-radius {:.0f} --budget 10min, then with an orbit.",
      peak.signal.at[kF0], peak.signal.s, hertz * (1 - kDoppler), hertz * (1 + kDoppler), radius);
}

}  // namespace

Table candidate_table(const Findings& findings, std::size_t most_insignificant) {
  const SearchInfo& search = findings.search;
  const TimingModel known = known_model(search);
  Table table(1);
  for (const Candidate& candidate : findings.candidates) {
    if (!candidate.significant && most_insignificant-- == 0) break;
    const TimingModel model = model_of(candidate.spin, search, known);
    std::vector<std::string> headings;
    std::vector<std::string> row;
    const auto column = [&](const char* heading, std::string value) {
      headings.emplace_back(heading);
      row.push_back(std::move(value));
    };
    column("#", std::to_string(table.size()));
    column("f0 (Hz)", fmt::format("{:.9f}", model.spin[0]));
    column("f1 (Hz/s)", fmt::format("{:.4e}", model.spin[1]));
    if (model.position && !search.box[kEast].fixed()) {
      column("ra (deg)", fmt::format("{:.6f}", model.position->ra_degrees));
      column("dec (deg)", fmt::format("{:.6f}", model.position->dec_degrees));
    }
    if (search.box[kFb].high > 0) {
      const Orbit orbit = model.orbit.value_or(circular_orbit(1, 0, model.epoch));
      column("pb (d)", fmt::format("{:.10f}", orbit.period_days()));
      column("a1 (lt-s)", fmt::format("{:.6f}", orbit.a1_light_seconds));
      column("tasc (MJD)", fmt::format("{:.6f}", orbit.ascending_node().days()));
    }
    column("S", fmt::format("{:.2f}", candidate.signal.s));
    column("H", candidate.h ? fmt::format("{:.1f}", *candidate.h) : "-");
    column("false alarm", candidate.h ? format_chance(candidate.log10_false_alarm) : "-");
    column("significant", candidate.significant ? "yes" : "no");
    table[0] = std::move(headings);
    table.push_back(std::move(row));
  }
  return table;
}

std::string aligned_text(const Table& table) {
  if (table.size() < 2) return "";
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += fmt::format("{:>{}}", row[i], widths[i] + (i > 0 ? 2 : 0));
    }
    text += '\n';
  }
  return text;
}

std::string format_fraction(double fraction) {
  if (fraction > 1) return "over 100%";
  return fraction < 0.1 ? fmt::format("{:.2g}%", 100 * fraction)
                        : fmt::format("{:.0f}%", 100 * fraction);
}

std::string format_sensitivity(const Sensitivity& sensitivity) {
  return fmt::format("{} for a sinusoid, {} for one narrow peak, {} for two",
                     format_fraction(sensitivity.sinusoid), format_fraction(sensitivity.narrow),
                     format_fraction(sensitivity.double_peak));
}

std::string format_limit(const UpperLimit& limit) {
  if (!limit.part) return format_sensitivity(limit.whole);
  return fmt::format(
      "{}, from {:.7g} to {:.7g} Hz only ({})", format_sensitivity(limit.part->fractions),
      limit.part->spins.low, limit.part->spins.high,
      limit.whole.narrow > 1 ? "none for the whole box"
                             : "for the whole box, " + format_sensitivity(limit.whole));
}

std::string format_units(const std::vector<UnitRun>& runs) {
  constexpr std::size_t kMostRuns = 40;
  std::string text;
  for (std::size_t i = 0; i < std::min(runs.size(), kMostRuns); ++i) {
    text += fmt::format("{}{}", i > 0 ? ", " : "", runs[i].first);
    if (runs[i].last > runs[i].first) text += fmt::format("-{}", runs[i].last);
  }
  return runs.size() > kMostRuns ? text + " and more, which result.json lists" : text;
}

std::string verdict(const Findings& findings) {
  const auto& candidates = findings.candidates;
  if (findings.detected()) {
    const auto others = std::count_if(candidates.begin() + 1, candidates.end(),
                                      [](const Candidate& some) { return some.significant; });
    const Candidate& best = candidates.front();
    const std::string chance = format_chance(best.log10_false_alarm);
    const std::string more =
        (others > 0 ? fmt::format(", and {} more", others) : "") +
        (best.has_close_twins ? "; it also shows at frequencies close by, so it is probably a "
                                "binary, and this may be a sideband"
                              : "");
    if (best.coherence_seconds > 0) {
      return fmt::format(
          "A pulsar at {:.7f} Hz, with a false-alarm probability under {}{}. No steady spin-down{} "
          "holds its phase, so that counts stretches of {:.3g} days. A wrong position, an orbit or "
          "timing noise could do that.",
          best.spin[kF0], chance, more, best.spin[kA1] > 0 ? " in a steady circle" : "",
          std::min(best.coherence_seconds, findings.search.summary.span_seconds) / kSecondsPerDay);
    }
    return fmt::format(
        "A pulsar at {:.7f} Hz, with H = {:.0f} and a false-alarm probability under {}{}.",
        best.spin[kF0], best.h.value_or(0), chance, more);
  }
  if (!findings.followed_up) return "No peak was followed up, so none can be called significant.";
  if (const Candidate* peak = findings.unexplained())
    return unexplained_verdict(*peak, findings.search);
  const std::vector<std::string> terms = unsteady_terms(known_model(findings.search));
  const std::string assumed =
      fmt::format("They assume {}, and that a weight is the chance that a photon is the source's.",
                  terms.empty() ? "a steady spin-down" : "the par file's " + listed(terms)) +
      caveat_of_limit(findings.search.priors);
  if (const std::string limits = format_region_limits(findings); !limits.empty()) {
    return fmt::format("No significant candidate{}. {} {}",
                       findings.missing.empty() ? "" : " so far", limits, assumed);
  }
  if (!findings.missing.empty()) return "No significant candidate so far.";
  if (!findings.search.summary.weights_are_probabilities) {
    return "No significant candidate. These weights only rank the photons, so they give no upper "
           "limit; --weights fit would.";
  }
  const UpperLimit limit = findings.limit();
  if (findings.is_crowded()) {
    return "No significant candidate. Gaps, bursts or flicker made so many peaks that a faint "
           "pulsar would not have been followed up, so there is no upper limit. " +
           (limit.part ? fmt::format("--f0 {:.7g}:{:.7g} may give one.", limit.part->spins.low,
                                     limit.part->spins.high)
                       : "Faster spins, or --time without the bursts, may give one.");
  }
  if ((limit.part ? limit.part->fractions : limit.whole).narrow > 1) {
    return "No significant candidate, but this search would miss even a fully pulsed source.";
  }
  return fmt::format(
      "No significant candidate. Upper limits on the pulsed fraction in this box, at 90% "
      "confidence: {}. {}",
      format_limit(limit), assumed);
}

}  // namespace spinseek
