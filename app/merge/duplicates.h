// Tells a pulsar's duplicates from other signals. These rules are the merge's own, so they bear
// on no unit's result.
#pragma once

#include <span>

#include "app/unit/result.h"

namespace spinseek {

// Lag binning copies every peak to other frequencies, where the unbinned score does not see it.
bool is_binning_alias(const Peak& peak);

struct Signal {
  Parameters at{};
  double s = 0;
};

inline Signal signal_of(const Peak& peak) { return {peak.at, peak.s}; }

// Whether `faint` may be only a harmonic of `bright`, a sideband from the spacecraft's orbit, or
// the same signal seen through a neighbouring template.
bool is_duplicate(const Signal& faint, const Signal& bright, const SearchSummary& search);

// The places in `peaks` of the best, up to `most`, that are neither binning aliases nor duplicates.
std::vector<u32> unrelated_peaks(std::span<const Peak> peaks, const SearchInfo& search,
                                 std::size_t most);

// The box's spin that a signal is taken for when there was no follow-up.
Parameters likeliest_spin(const Parameters& signal, const SearchInfo& search);

}  // namespace spinseek
