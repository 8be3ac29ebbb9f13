#include "app/merge/candidate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/follow_up/stretch.h"
#include "app/statistics/significance.h"

namespace spinseek {
namespace {

constexpr std::size_t kListed = 20;  // and any further significant ones

// A steady solution stands for a pulsar if its H is this many times the power that short stretches
// show. A steady sinusoid has 2, and any other pulse more.
constexpr double kSteadyHPerPower = 1.6;
// A detection at a longer window is promising if its −ln p exceeds ln(the screen's cells) by this.
constexpr double kPromise = 3;
// A node's freed terms seldom take noise this far, or to this −ln p in a small search.
constexpr double kBeyondNoise = 20;
constexpr double kLeastBeyondNoise = 43;

bool ranks_before(const Candidate& a, const Candidate& b) {
  if (a.significant != b.significant) return a.significant;
  if (!a.significant && a.is_semicoherent() != b.is_semicoherent()) return a.is_semicoherent();
  const double first = a.significant ? a.standing() : a.signal.s;
  const double second = b.significant ? b.standing() : b.signal.s;
  return first != second ? first > second : a.unit < b.unit;
}

// Whether the fainter one may be the brighter one, moved by an orbit that was not searched.
bool is_twin(const Candidate& bright, const Candidate& faint, const SearchSummary& search) {
  constexpr double kFastestOrbit = 1e-3;  // over the speed of light
  constexpr double kSecondsOfManyOrbits = 1e6;
  constexpr double kNearestHertz = 4e-4;  // beyond the spacecraft's strong sidebands
  const double apart = std::abs(faint.spin[kF0] - bright.spin[kF0]);
  return bright.significant && faint.significant && bright.spin[kA1] == 0 &&
         Range{kNearestHertz, kFastestOrbit * bright.spin[kF0]}.holds(apart) &&
         faint.standing() > bright.standing() / 2 && search.structure.aliases.empty() &&
         search.span_seconds > kSecondsOfManyOrbits;
}

// Whether all that makes the fainter one significant could have leaked through the gaps from any
// harmonic of the brighter one.
bool explains(const Candidate& bright, const Candidate& faint, const SearchSummary& search) {
  constexpr int kFaintHarmonics = 8;
  if (!bright.significant || !faint.significant) return false;
  const double spin = bright.spin[kF0];
  double leak = 0;
  for (int harmonic = 1; harmonic <= kFaintHarmonics; ++harmonic) {
    leak = std::max(
        leak, search.structure.leak(std::abs(std::remainder(harmonic * faint.spin[kF0], spin))));
  }
  const double left = std::sqrt(faint.standing()) - leak * std::sqrt(bright.standing());
  return leak > 0.01 && !is_significant(std::pow(std::max(left, 0.0), 2), search);
}

// In an eccentric orbit, a circle may fit an orbital sideband better than it fits the spin.
bool is_sideband_of(const Candidate& steady, const Candidate& freed, const SearchSummary& search) {
  constexpr double kMostShareOfH = 0.8;
  return !steady.is_semicoherent() && freed.is_semicoherent() && steady.significant &&
         steady.spin[kFb] > 0 && steady.h.value_or(0) < kMostShareOfH * freed.h.value_or(0) &&
         std::abs(steady.spin[kF0] - freed.spin[kF0]) > steady.spin[kFb] / 2 &&
         is_duplicate({steady.spin, steady.signal.s}, {freed.spin, freed.signal.s}, search);
}

// Where a search does not record this, the tail of S is taken to be as heavy as a coherent power's.
double highest_noise(const SearchSummary& search) {
  return search.highest_noise_s > 0 ? search.highest_noise_s
                                    : std::log(10 * std::max(search.cells, 1.0));
}

// Whether its S is over this, beyond all that the photons' own time structure could give.
bool exceeds(const Candidate& candidate, double s, const SearchSummary& search) {
  const TimeStructure& structure = search.structure;
  return std::ranges::all_of(hertz_among_photons(candidate.signal.at, search), [&](double hertz) {
    const double sidelobes =
        search.sidelobe_hertz / std::max(structure.offset_from_clock(hertz), 1e-30);
    const double explained = structure.most_s(hertz, search.span_seconds / search.window_seconds);
    return std::sqrt(std::max(candidate.signal.s - sidelobes, 0.0)) - std::sqrt(explained) >
           std::sqrt(s);
  });
}

// The listed cells, and those from the cascade that the follow-up made something of, by S.
std::vector<u32> notable_peaks(const Result& result) {
  std::vector<u32> numbers(result.listed.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto include = [&](u32 peak) {
    if (std::ranges::count(numbers, peak) == 0) numbers.push_back(peak);
  };
  for (const FollowedCandidate& solution : result.solutions) include(solution.peak);
  for (const BestDetection& seen : result.best_detections) include(seen.peak);
  std::ranges::stable_sort(numbers, std::greater(), [&](u32 peak) { return result.peak(peak).s; });
  return numbers;
}

bool is_crowded(std::span<const Peak> peaks, const SearchSummary& search) {
  constexpr std::ptrdiff_t kCrowd = 24;
  const double noise = highest_noise(search);
  return std::ranges::count_if(peaks, [&](const Peak& peak) { return peak.binned_s > noise; }) >=
         kCrowd;
}

void absorb_units(Candidate& leader, const Candidate& duplicate) {
  if (duplicate.significant != leader.significant) return;
  std::vector<u32>& units = leader.other_units;
  units.push_back(duplicate.unit);
  units.insert(units.end(), duplicate.other_units.begin(), duplicate.other_units.end());
}

void tidy_units(Candidate& leader) {
  std::vector<u32>& units = leader.other_units;
  std::erase(units, leader.unit);
  std::sort(units.begin(), units.end());
  units.erase(std::unique(units.begin(), units.end()), units.end());
}

}  // namespace

std::vector<u32> Candidate::units() const {
  std::vector<u32> all = other_units;
  all.insert(std::lower_bound(all.begin(), all.end(), unit), unit);
  return all;
}

double Candidate::standing() const {
  return is_semicoherent() ? kSteadyHPerPower * power : h.value_or(0);
}

void Candidate::take_fit(double f0, double f1, double fitted_h) {
  spin[kF0] = f0;
  spin[kF1] = f1;
  h = fitted_h;
}

void Candidate::judge_by_h(const SearchSummary& search) {
  const double left = unexplained_h(h.value(), spin, search);
  log10_false_alarm = spinseek::log10_false_alarm(left, search);
  significant = is_significant(left, search);
  coherence_seconds = 0;
}

std::vector<Candidate> candidates_of(const Result& result) {
  const SearchInfo& search = result.search;
  std::vector<Candidate> candidates;
  for (const FollowedCandidate& solution : result.solutions) {
    candidates.push_back({with_positive_axis(solution.at), signal_of(result.peak(solution.peak)),
                          solution.score, 0, false, result.unit_number});
    candidates.back().judge_by_h(search.summary);
  }
  for (const BestDetection& seen : result.best_detections) {
    SearchInfo own = search;
    own.summary = in_stretch(search.summary, seen.stretch);
    const double share = unexplained_share(seen.power, seen.spin, seen.window_seconds, own.summary);
    if (seen.stretch < 1) own.summary.log_coherent_trials += follow::kLogStretches;
    const double chance =
        std::min(log10_false_alarm(share * seen.minus_ln_p, seen.window_seconds, search),
                 log10_false_alarm_of_loose_h(unexplained_h(seen.h, seen.spin, own.summary), own));
    const bool significant = chance < std::log10(kSignificantProbability);
    const double excess = share * seen.minus_ln_p - std::log(search.summary.cells);
    if (!significant && excess < kPromise) continue;
    const bool is_beyond_noise =
        seen.spin[kFb] > 0 && excess > kBeyondNoise && share * seen.minus_ln_p > kLeastBeyondNoise;
    candidates.push_back({with_positive_axis(seen.spin),
                          signal_of(result.peak(seen.peak)),
                          seen.h,
                          chance,
                          significant,
                          result.unit_number,
                          {},
                          seen.window_seconds,
                          seen.wander,
                          seen.power,
                          is_beyond_noise});
  }
  const std::vector<u32> numbers = notable_peaks(result);
  std::vector<Peak> peaks;
  peaks.reserve(numbers.size());
  for (const u32 number : numbers) peaks.push_back(result.peak(number));
  for (const u32 place : unrelated_peaks(peaks, search, kListed)) {
    const u32 peak = numbers[place];
    if (std::none_of(result.solutions.begin(), result.solutions.end(),
                     [&](const FollowedCandidate& solution) { return solution.peak == peak; })) {
      const Signal signal = signal_of(result.peak(peak));
      candidates.push_back({with_positive_axis(likeliest_spin(signal.at, search)), signal,
                            std::nullopt, 0, false, result.unit_number});
    }
  }
  if (is_crowded(peaks, search.summary)) {
    for (Candidate& candidate : candidates) candidate.is_in_crowd = true;
  }
  return candidates;
}

bool stands_out(const Candidate& candidate, const SearchSummary& search) {
  constexpr double kFarAboveNoise = 1.5;
  return exceeds(candidate, kFarAboveNoise * highest_noise(search) + 2, search);
}

bool is_promising(const Candidate& candidate, const SearchSummary& search, double share) {
  return candidate.is_semicoherent() || exceeds(candidate, share * highest_noise(search), search);
}

void rank(std::vector<Candidate>& candidates) {
  std::stable_sort(candidates.begin(), candidates.end(), ranks_before);
}

std::vector<Candidate> leaders_of(std::vector<Candidate> all, const SearchSummary& search) {
  rank(all);
  std::vector<Candidate> leaders;
  while (!all.empty() && (leaders.size() < kListed || all.front().significant)) {
    auto first = std::ranges::find_if(
        all, [&](const Candidate& other) { return is_sideband_of(all.front(), other, search); });
    if (first == all.end()) first = all.begin();
    Candidate leader = *first;
    all.erase(first);
    const bool is_noise = !leader.significant && !stands_out(leader, search);
    const auto duplicates = [&](const Candidate& other) {
      if (is_noise && stands_out(other, search)) return false;
      const Signal bright{leader.significant ? leader.spin : leader.signal.at, leader.signal.s};
      return is_duplicate(other.signal, bright, search) || explains(leader, other, search) ||
             is_twin(leader, other, search) ||
             (other.significant && is_duplicate({other.spin, other.signal.s}, bright, search));
    };
    for (const Candidate& other : all) {
      if (other.signal.s > leader.signal.s && duplicates(other)) leader.signal = other.signal;
    }
    std::erase_if(all, [&](const Candidate& other) {
      if (!duplicates(other)) return false;
      absorb_units(leader, other);
      leader.is_in_crowd |= other.is_in_crowd;
      leader.has_close_twins |= is_twin(leader, other, search);
      return true;
    });
    tidy_units(leader);
    leaders.push_back(std::move(leader));
  }
  return leaders;
}

}  // namespace spinseek
