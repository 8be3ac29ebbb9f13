#include "app/verdict/outcome.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/fit/node_track.h"
#include "app/fit/orbit_alias.h"
#include "app/fit/solution.h"
#include "app/photons/weights/lat_psf.h"
#include "app/plan/request.h"
#include "app/statistics/significance.h"
#include "app/timing/numbers.h"
#include "app/timing/par_file.h"
#include "app/verdict/refinement.h"
#include "app/verdict/spin_choice.h"
#include "base/clock.h"
#include "base/stop_point.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr std::string_view kTrialsComment = "# log10 of the trials that this was the best of: ";
constexpr std::size_t kMostRefined = 3;
// A peak that stands far above noise rules out a limit anyway, so it is worth this much time.
constexpr double kSecondsForABrightPeak = 15;
// The fit's evidence leaves out the choices of the pulse's shape and of the first stretch.
constexpr double kUncountedLogTrials = 5;

// The searched region is doubled, since an error region does not always hold its source.
double error_region_degrees(const SearchInfo& search, const std::optional<UnitPhotons>& photons) {
  constexpr double kLeastArcseconds = 180;
  const double lat = photons ? lat_error_arcseconds(sum_of_squares(photons->weights())) : 0;
  return std::max(std::max(2 * lat, kLeastArcseconds) / 3600,
                  2 * search.box[kEast].high / kRadiansPerDegree);
}

// Returns how far the pulsar is from the searched position, and the most that this may be out by.
std::pair<double, double> offset_of(const LastFit& fit, const KnownPulsar* known,
                                    const SkyPosition& searched) {
  constexpr double kSigmas = 5;
  const SkyPosition at = fit.model.position.value_or(searched);
  const auto sigma = [&](const char* key) {
    return fit.uncertainties.contains(key) ? fit.uncertainties.at(key) : 180 * 3600;
  };
  // RAJ is in seconds of time, and DECJ in seconds of arc.
  const double error =
      kSigmas / 3600 *
      std::hypot(15 * sigma("RAJ") * std::cos(at.dec_degrees * kRadiansPerDegree), sigma("DECJ"));
  if (known == nullptr) return {separation_degrees(at, searched), error};
  return {separation_degrees(known->position.value(), searched), known->position_error_degrees};
}

FitStart start_of(const Candidate& candidate, const SearchInfo& search,
                  const std::optional<UnitPhotons>& photons) {
  FitStart start = fit_start(candidate, search);
  if (!photons) return start;
  return plainest_start(
      with_any_f2(start, std::max(candidate.h.value_or(0), candidate.standing()), search, *photons),
      search, *photons);
}

}  // namespace

std::string Solution::par() const {
  return (fit ? format_fitted_par(*fit)
              : "# This is not significant.\n" + format_portable_par(model)) +
         fmt::format("{}{:.2f}\n", kTrialsComment, log_trials / std::numbers::ln10);
}

std::optional<double> log_trials_in(std::string_view par) {
  const std::size_t at = par.find(kTrialsComment);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = par.substr(at + kTrialsComment.size());
  const double log10_trials = parse_number(trim(rest.substr(0, rest.find('\n')))).value_or(0);
  return std::clamp(log10_trials, 0.0, 1e4) * std::numbers::ln10;
}

Verdict Outcome::verdict() const {
  if (findings.detected())
    return solutions.front().neighbour_degrees ? Verdict::neighbour : Verdict::pulsar;
  if (!findings.missing.empty()) return Verdict::waiting;
  return findings.unexplained() != nullptr ? Verdict::unexplained : Verdict::nothing;
}

// Work is given up only at a stop point, so these are a little under a second and a tenth.
double refining_seconds(double search_seconds) {
  return std::clamp(0.08 * search_seconds, 0.8, 4 * kSecondsForABrightPeak);
}

Judge::Judge(std::optional<UnitPhotons> photons)
    : photons_(std::move(photons)), known_(catalogued_pulsars()) {}

LastFit Judge::fit_of(const Candidate& candidate, const FitStart& start) const {
  return photons_ ? last_fit(start, *photons_) : LastFit{start.guess, {}, candidate.h.value_or(0)};
}

// Settles a significant candidate's spin and whose pulsar it is, and makes it agree with its fit.
void Judge::solve(Candidate& candidate, const SearchInfo& search, FitStart start, LastFit fit) {
  const auto try_start = [&](const std::optional<FitStart>& moved) {
    if (!moved) return;
    if (auto other = fit_past_orbit_aliases(*moved, fit_of(candidate, *moved), *photons_);
        other.second.h > fit.h)
      std::tie(start, fit) = std::move(other);
  };
  const auto wanders = [&] { return fit.orbit_noise || fit.connected != Connected::throughout; };
  if (photons_) {
    std::tie(start, fit) = fit_past_orbit_aliases(start, fit, *photons_);
    // A wander that was fitted to a sideband blurs the arcs, so the steady orbit is tried too.
    if (wanders()) try_start(past_orbit_alias(start, start.model, *photons_));
    if (wanders()) try_start(along_node_track(start, *photons_, fit.h));
  }
  if (photons_ && fit.is_fitted()) {
    // A region's own range says nothing of which spin the user expects.
    SearchInfo asked = search;
    asked.box[kF0] = all_spins_;
    fit = at_true_spin(start, fit, asked, *photons_, known_);
  }
  Solution solution{fit.model, fit, search.summary.log_coherent_trials};
  if (fit.model.position) {
    const SkyPosition searched{search.ra_degrees, search.dec_degrees};
    const KnownPulsar* known = find_pulsar(known_, fit.model.spin[0], *fit.model.position);
    if (known != nullptr) solution.known_pulsar = known->name;
    const auto [degrees, error] = offset_of(fit, known, searched);
    if (degrees - error > error_region_degrees(search, photons_))
      solution.neighbour_degrees = degrees;
  }
  solved_.insert_or_assign(candidate.spin, solution);
  candidate.take_fit(fit.model.spin[0], fit.model.f1(), fit.h);
  solved_.insert_or_assign(candidate.spin, solution);
}

// The fit's own freedom counts as further trials.
void Judge::try_fit(Candidate& candidate, const SearchInfo& search, const FitStart& start,
                    double seconds, Proof proof) {
  LastFit fit;
  run_for_at_most(seconds, [&] { fit = fit_of(candidate, start); });
  // Among gaps, a fit could take up the turns that an alias gains by an impossible spin-down.
  const double steepest = std::max(2 * std::abs(start.guess.f1()), -kPulsarSpinDowns.low);
  if (std::abs(fit.model.f1()) > steepest) return;
  if (fit.connected == Connected::unknown && (proof == Proof::none || !fit.is_fitted())) return;
  SearchInfo wider = search;
  wider.summary.log_coherent_trials += std::max(fit.log_trials, 0.0) + kUncountedLogTrials;
  Candidate fitted = candidate;
  fitted.take_fit(fit.model.spin[0], fit.model.f1(), fit.h);
  fitted.judge_by_h(wider.summary);
  if (fitted.significant) solve(candidate = fitted, wider, start, std::move(fit));
}

// A candidate that does not become significant stays as the search left it.
void Judge::refine(Candidate& candidate, SearchInfo search, double seconds) {
  constexpr double kShareOfSearch = 0.25;
  const Seconds end = system_clock().now() + seconds;
  FitStart start = fit_start(candidate, search);
  // No coherent box holds a node's wander.
  if (candidate.is_semicoherent() && candidate.spin[kFb] > 0) {
    if (const auto tracked = along_node_track(start, photons_.value(), 0))
      try_fit(candidate, search, *tracked, kSecondsForABrightPeak, Proof::track);
    if (!candidate.significant) try_fit(candidate, search, start, end - system_clock().now());
    return;
  }
  Candidate peak = candidate;
  run_for_at_most(seconds, [&] {
    const Refinement found =
        refine_candidate(search, start, photons_.value(), {}, kShareOfSearch * seconds);
    // A peak that folds less than the candidate's stretches do would only mislead the fit.
    if (found.peak.h < candidate.standing()) return;
    start.guess = found.best();
    search.summary.log_coherent_trials += std::log(found.peak.trials);
    peak.take_fit(start.guess.spin[0], start.guess.f1(), found.peak.h);
    peak.judge_by_h(search.summary);
  });
  if (!peak.significant) return try_fit(candidate, search, start, end - system_clock().now());
  start = plainest_start(start, search, photons_.value());
  solve(candidate = peak, search, start, fit_of(peak, start));
}

// A sideband may be too faint to be significant where its pulsar is not.
void Judge::try_sidebands(Findings& findings) {
  std::vector<Candidate*> followed;
  for (Candidate& candidate : findings.candidates) {
    if (candidate.h && candidate.spin[kFb] > 0) followed.push_back(&candidate);
  }
  std::ranges::stable_sort(followed, std::greater(), &Candidate::h);
  for (Candidate* candidate : std::span(followed).first(std::min(followed.size(), kMostRefined))) {
    const SearchInfo& search = findings.search_of(*candidate);
    const FitStart start = fit_start(*candidate, search);
    if (const auto moved = past_orbit_alias(start, start.guess, photons_.value()))
      try_fit(*candidate, search, *moved, kSecondsForABrightPeak);
    if (candidate->significant) return;
  }
}

void Judge::refine_best(Findings& findings, double seconds) {
  // Noise gives most searches a peak of this share, so such a peak gets little of the time.
  constexpr double kMarginalShareOfS = 0.75;
  const double marginal_seconds = 0.15 * seconds;
  std::size_t refined = 0;
  for (Candidate& candidate : findings.candidates) {
    const SearchInfo& search = findings.search_of(candidate);
    if (!is_promising(candidate, search.summary, kMarginalShareOfS)) continue;
    if (!is_promising(candidate, search.summary)) seconds = std::min(seconds, marginal_seconds);
    if (refined == 0 && (candidate.is_beyond_noise || stands_out(candidate, search.summary)))
      seconds = std::max(seconds, kSecondsForABrightPeak);
    const Seconds start = system_clock().now();
    try {
      refine(candidate, search, seconds);
    } catch (const InputError&) {
      continue;  // It is too far from any possible pulsar to give phases.
    }
    seconds -= system_clock().now() - start;
    if (candidate.significant || ++refined == kMostRefined || seconds <= 0) return;
  }
}

Outcome Judge::judge(Findings findings, double refining_seconds) {
  all_spins_ = findings.search.box[kF0];
  for (Candidate& candidate : findings.candidates) {
    if (!candidate.significant) break;
    if (const auto old = solved_.find(candidate.spin); old != solved_.end()) {
      const LastFit& fit = old->second.fit.value();
      candidate.take_fit(fit.model.spin[0], fit.model.f1(), fit.h);
    } else {
      const SearchInfo& search = findings.search_of(candidate);
      const FitStart start = start_of(candidate, search, photons_);
      solve(candidate, search, start, fit_of(candidate, start));
    }
  }
  // Beside a pulsar, the peaks that stand out are nearly all its own aliases.
  const auto has_pulsar = [&] {
    return std::ranges::any_of(findings.candidates, &Candidate::significant);
  };
  if (photons_ && findings.followed_up && refining_seconds > 0) {
    if (!has_pulsar()) try_sidebands(findings);
    if (!has_pulsar()) refine_best(findings, refining_seconds);
  }
  if (has_pulsar()) {
    // The fits may have led two candidates to one pulsar.
    findings.candidates = leaders_of(std::move(findings.candidates), findings.search.summary);
    for (RegionFindings& part : findings.regions) part.gives_limit = false;
  }
  return outcome_of(std::move(findings));
}

Outcome Judge::judge_one(Findings findings, const FitStart& start, double fitting_seconds) {
  all_spins_ = findings.search.box[kF0];
  Candidate& candidate = findings.candidates.front();
  if (candidate.significant) {
    solve(candidate, findings.search, start, fit_of(candidate, start));
  } else if (fitting_seconds > 0) {
    try_fit(candidate, findings.search, start, fitting_seconds);
  }
  Outcome outcome = outcome_of(std::move(findings));
  if (!outcome.findings.detected()) outcome.solutions.front().model = start.guess;
  return outcome;
}

Outcome Judge::outcome_of(Findings findings) const {
  std::stable_partition(
      findings.candidates.begin(), findings.candidates.end(), [&](const Candidate& candidate) {
        return candidate.significant && !solved_.at(candidate.spin).neighbour_degrees;
      });
  std::vector<Solution> solutions;
  for (const Candidate& candidate : findings.candidates) {
    const SearchInfo& search = findings.search_of(candidate);
    solutions.push_back(
        candidate.significant
            ? solved_.at(candidate.spin)
            : Solution{fit_start(candidate, search).guess, {}, search.summary.log_coherent_trials});
  }
  return {std::move(findings), std::move(solutions)};
}

}  // namespace spinseek
