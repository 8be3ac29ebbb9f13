// How likely noise is to give a candidate's H anywhere in a search.
#pragma once

#include <span>

#include "app/space/search_info.h"

namespace spinseek {

inline constexpr double kSignificantProbability = 1e-3;

// The natural logarithm of the number of independent trials in a fully coherent search of the box.
// The follow-up can visit no more than that, however it climbs.
double log_coherent_trials(std::span<const Photon> photons, const SearchInfo& search);

// An upper bound, as a base-10 logarithm of at most 0.
double log10_false_alarm(double h, const SearchSummary& summary);

bool is_significant(double h, const SearchSummary& summary);
// The least H that is.
double significant_h(const SearchSummary& summary);

// For a signal with this surprise in the semicoherent S at this window. It counts every cell of the
// box at that window, with all that the follow-up frees beside it.
double log10_false_alarm(double surprise, double window_seconds, const SearchInfo& search);

// What is left of an H at this spin, or the share that is left of a semicoherent signal with this
// power, once the photons' own time structure has explained all that it can.
double unexplained_h(double h, double hertz, const SearchSummary& summary);
double unexplained_share(double power, double hertz, double window_seconds,
                         const SearchSummary& summary);
// The H at this spin of which so much is left.
double h_to_leave(double unexplained, double hertz, const SearchSummary& summary);

}  // namespace spinseek
