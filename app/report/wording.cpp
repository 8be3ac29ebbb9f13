#include "app/report/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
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

std::string pulsar_verdict(const Outcome& outcome) {
  const std::vector<Candidate>& candidates = outcome.findings.candidates;
  const Candidate& best = candidates.front();
  const Solution& solution = outcome.solutions.front();
  const LastFit& fit = solution.fit.value();
  const auto others = std::ranges::count(candidates, true, &Candidate::significant) - 1;
  std::string text = fmt::format(
      "A {}pulsar at {:.7f} Hz, with H = {:.0f} and a false-alarm probability under {}{}.",
      solution.neighbour_degrees ? "neighbour's " : "", best.spin[kF0], fit.h,
      format_chance(best.log10_false_alarm),
      others > 0 ? fmt::format(", and {} more", others) : "");
  if (!solution.known_pulsar.empty())
    text += fmt::format(" It is the known pulsar {}.", solution.known_pulsar);
  if (solution.neighbour_degrees) {
    text += fmt::format(
        " It lies {:.2g} degrees away, outside this source's error region, so it is not this "
        "source's. It may hide a fainter pulsar, so there is no upper limit.",
        *solution.neighbour_degrees);
  }
  if (fit.likelier_spin_ratio != 1) {
    text += fmt::format(" The photons cannot tell that spin from {:.7f} Hz.",
                        fit.likelier_spin_ratio * best.spin[kF0]);
  }
  if (best.has_close_twins) {
    text +=
        " It also shows at frequencies close by, so it is probably a binary, and this may be a "
        "sideband.";
  }
  if (best.is_semicoherent() && fit.connected != Connected::throughout) {
    text += fmt::format(
        " No solution holds its phase throughout, so that probability is for stretches of {:.0f} "
        "days. A wrong position, an orbit or timing noise could do that.",
        std::ceil(std::min(best.coherence_seconds, outcome.findings.search.summary.span_seconds) /
                  kSecondsPerDay));
  }
  return text;
}

std::string assumed_clock(const SearchInfo& search) {
  if (search.steady) return "a steady spin-down";
  const Box& box = search.box;
  std::vector<std::string> parts;
  if (!box[kF0].fixed() && !box[kF1].fixed()) parts = {"F2", "glitches", "timing noise"};
  if (!box[kFb].fixed() || !box[kTasc].fixed()) parts.emplace_back("wander of the orbit");
  return fmt::format("no more {} than such pulsars have", listed(parts));
}

}  // namespace

std::string if_steady(const UpperLimit& limit, const UpperLimit& steady) {
  constexpr double kWorthSaying = 0.97;
  const auto narrow = [](const UpperLimit& some) {
    return (some.part ? some.part->fractions : some.whole).narrow;
  };
  if (narrow(steady) > std::min(kWorthSaying * narrow(limit), 1.0)) return "";
  return fmt::format(" For a perfect clock: {}.", format_limit(steady));
}

Table candidate_table(const Outcome& outcome, std::size_t most_insignificant) {
  const Findings& findings = outcome.findings;
  const SearchInfo& search = findings.search;
  const bool has_names = std::ranges::any_of(
      outcome.solutions, [](const Solution& some) { return !some.known_pulsar.empty(); });
  Table table(1);
  for (const Candidate& candidate : findings.candidates) {
    if (!candidate.significant && most_insignificant-- == 0) break;
    const Solution& solution = outcome.solutions[table.size() - 1];
    const TimingModel& model = solution.model;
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
    if (has_names) column("known as", solution.known_pulsar.empty() ? "-" : solution.known_pulsar);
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

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"pulsar", "neighbour", "waiting", "unexplained", "nothing"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::string format_verdict(const Outcome& outcome) {
  const Findings& findings = outcome.findings;
  if (findings.detected()) return pulsar_verdict(outcome);
  if (!findings.followed_up) return "No peak was followed up, so none can be called significant.";
  if (const Candidate* peak = findings.unexplained())
    return unexplained_verdict(*peak, findings.search);
  const std::vector<std::string> terms = unsteady_terms(known_model(findings.search));
  const std::string assumed =
      fmt::format(
          "They cover {}. They assume {}, and that a weight is the chance that a photon is the "
          "source's.",
          format_box(findings),
          terms.empty() ? assumed_clock(findings.search) : "the par file's " + listed(terms)) +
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
    return "No significant candidate, but this search would miss even a fully pulsed source." +
           if_steady(limit, findings.steady_limit());
  }
  return fmt::format(
      "No significant candidate. Upper limits on the pulsed fraction, at 90% "
      "confidence: {}.{} {}",
      format_limit(limit), if_steady(limit, findings.steady_limit()), assumed);
}

}  // namespace spinseek
