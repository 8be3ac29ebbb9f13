#include "app/verdict/refine_findings.h"

#include <algorithm>
#include <numeric>

#include "app/photons/statistics.h"
#include "app/plan/search_photons.h"
#include "app/statistics/distributions.h"
#include "app/statistics/find_structure.h"
#include "app/statistics/significance.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/fingerprint.h"

namespace spinseek {
namespace {

SearchSummary summary_of(SearchSummary summary, const CoherentPeak& peak, const Folded& folded,
                         double log_earlier_trials) {
  const std::vector<double>& weights = folded.weights;
  const auto [first, last] = std::ranges::minmax(folded.emitted_seconds);
  summary.photons = summary.screened_photons = static_cast<u32>(weights.size());
  summary.window_seconds = std::ceil(last - first);
  summary.span_seconds = last - first;
  summary.reach_seconds = std::max(-first, last);
  summary.trials = summary.cells = peak.trials;
  summary.log_coherent_trials = std::log(peak.trials) + log_earlier_trials;
  summary.noise_tail = noise_tail(weights);
  constexpr double kKeptPower = 0.85;  // by a signal that lies between the lattice's points
  const double kept = kKeptPower * sum_of_squares(weights);
  const int harmonics = peak.trials > 1 ? peak.harmonics : kHTestHarmonics;
  // The limit is the pulsed fraction at which nine pulsars in ten would be significant.
  const auto limit = [&, needed = significant_h(summary)](Profile profile) {
    return root_in({0, 10}, [&](double fraction) {
      return chance_to_reach(needed, profile, fraction, kept, harmonics) - 0.9;
    });
  };
  summary.sensitivity = {limit(Profile::sinusoid), limit(Profile::narrow),
                         limit(Profile::double_peak)};
  return summary;
}

Parameters parameters_of(const TimingModel& model) {
  Parameters at{model.spin[0], model.f1()};
  if (model.orbit) {
    at[kA1] = model.orbit->a1_light_seconds;
    at[kFb] = model.orbit->frequency[0];
    at[kTasc] = model.orbit->ascending_node() - model.epoch;
  }
  return at;
}

Box ranges_of(const RefineBox& box, double radius) {
  const Parameters middle = parameters_of(box.middle());
  const double angle = box.sigma_of(Term::position);
  const Parameters sigmas{box.sigma_of(Term::f0),
                          box.sigma_of(Term::f1),
                          angle,
                          angle,
                          box.sigma_of(Term::a1),
                          box.sigma_of(Term::fb0),
                          middle[kFb] > 0 ? box.sigma_of(Term::node) / middle[kFb] : 0};
  Box ranges;
  for (std::size_t i = 0; i < kParameterCount; ++i) {
    ranges[i] = {middle[i] - radius * sigmas[i], middle[i] + radius * sigmas[i]};
  }
  return ranges;
}

}  // namespace

Findings refine_findings(const RefineBox& box, const CoherentPeak& peak, const TimingModel& best,
                         const PhotonList& list, const UnitPhotons& photons,
                         double log_earlier_trials) {
  const Folded folded = photons.fold(best);
  TimingModel known;
  known.name = best.name;
  known.position = best.position;
  known.orbit = best.orbit;
  SearchInfo search = search_about(known, best.epoch);
  search.id = fingerprint(format_par(box.middle()) +
                          fmt::format("{} {}", peak.trials, folded.weights.size()));
  search.box = ranges_of(box, peak.radius_sigmas);
  search.harmonics.resize(peak.harmonics);
  std::iota(search.harmonics.begin(), search.harmonics.end(), 1);
  search.summary = summary_of(search.summary, peak, folded, log_earlier_trials);
  search.summary.structure = find_structure(list, folded);
  search.summary.weights_are_probabilities = list.weight_source != WeightSource::psf;

  Candidate candidate;
  candidate.signal.at = candidate.spin = parameters_of(best);
  candidate.signal.s = semicoherent(folded.emitted_seconds, folded.phase_turns, folded.weights,
                                    search.summary.window_seconds, 1)
                           .s;
  candidate.h = peak.h;
  candidate.judge_by_h(search.summary);

  Findings findings;
  findings.search = std::move(search);
  findings.candidates = {candidate};
  findings.followed_up = true;
  return findings;
}

}  // namespace spinseek
