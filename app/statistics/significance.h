// How likely noise is to give a candidate's H anywhere in a search.
#pragma once

#include <array>

#include "app/photons/simulation.h"
#include "app/photons/statistics.h"
#include "app/space/search_info.h"

namespace spinseek {

inline constexpr double kSignificantProbability = 1e-3;

// An upper bound, as a base-10 logarithm of at most 0.
double log10_false_alarm(double h, const SearchSummary& summary);

bool is_significant(double h, const SearchSummary& summary);
// The least H that is.
double significant_h(const SearchSummary& summary);
// Returns the chance that a pulsar of this pulsed fraction reaches `h`, in photons with this Σw².
double chance_to_reach(double h, Profile profile, double fraction, double squared_weights,
                       int harmonics = kHTestHarmonics);

// For a signal with this surprise in the semicoherent S at this window. It counts every cell of the
// box at that window, with all that the follow-up frees beside it.
double log10_false_alarm(double minus_ln_p, double window_seconds, const SearchInfo& search);

// The frequency halfway through the photons, which is what their structure can mimic. There are
// two, since a summary does not say on which side of the epoch they lie.
std::array<double, 2> hertz_among_photons(const Parameters& at, const SearchSummary& summary);

// What is left of an H at this spin, or the share that is left of a semicoherent signal with this
// power, once the photons' own time structure has explained all that it can.
double unexplained_h(double h, const Parameters& spin, const SearchSummary& summary);
double unexplained_share(double power, const Parameters& spin, double window_seconds,
                         const SearchSummary& summary);
// The H at this spin of which so much is left.
double h_to_leave(double unexplained, double hertz, const SearchSummary& summary);

}  // namespace spinseek
