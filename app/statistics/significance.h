// How likely noise is to give a candidate's H anywhere in a search.
#pragma once

#include <array>
#include <span>
#include <vector>
#include "app/photons/simulation.h"
#include "app/photons/statistics.h"
#include "app/space/search_info.h"

namespace spinseek {

// With many photons, noise reaches an H in one trial with the chance exp(-0.398 H) (Kerr 2011).
// With few, or where a few weights dominate, that is far greater: a handful of photons that happen
// to share a phase lifts all twenty harmonics at once. Returns ln p at a series of H, as a table
// that a search's results carry in place of the weights.
std::vector<double> noise_tail(std::span<const double> weights);

// Returns ln p for one trial. An empty table stands for very many photons.
double log_chance_of(double h, std::span<const double> tail);

inline constexpr double kSignificantProbability = 1e-3;

// Returns log10 of an upper bound, min(1, N p), for N coherent trials that each have the chance p.
double log10_false_alarm(double h, const SearchSummary& summary);

bool is_significant(double h, const SearchSummary& summary);
double significant_h(const SearchSummary& summary);
// Returns the chance that a pulsar of this pulsed fraction reaches `h`, in photons with this Σw².
double chance_to_reach(double h, Profile profile, double fraction, double squared_weights,
                       int harmonics = kHTestHarmonics);

// The same bound for a semicoherent detection with this −ln p in one trial. It counts every cell of
// the box at that window, and the further terms that the follow-up frees.
double log10_false_alarm(double minus_ln_p, double window_seconds, const SearchInfo& search);
// The same bound for the H of that detection, whose further terms were free.
double log10_false_alarm_of_loose_h(double h, const SearchInfo& search);
// The summary for a stretch that has this share of the photons.
SearchSummary in_stretch(SearchSummary summary, double share);
// About the least such H that is significant, in a stretch of a third of the photons.
double significant_loose_h(const SearchInfo& search);

// Returns the frequency halfway through the photons, which their time structure may mimic. There
// are two answers, since a summary does not say on which side of the epoch the photons lie.
std::array<double, 2> hertz_among_photons(const Parameters& at, const SearchSummary& summary);

// These take away all that gaps, bursts, flicker and the clock could explain at this spin. The
// first returns the H that is left, and the second the share that is left of a semicoherent S.
double unexplained_h(double h, const Parameters& spin, const SearchSummary& summary);
double unexplained_share(double power, const Parameters& spin, double window_seconds,
                         const SearchSummary& summary);
// Returns the H that a pulsar needs at this frequency for `unexplained` of it to be left.
double h_to_leave(double unexplained, double hertz, const SearchSummary& summary);

}  // namespace spinseek
