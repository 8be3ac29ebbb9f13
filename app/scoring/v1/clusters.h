// Telling a pulsar's echoes from other signals. These rules choose the peaks that a
// unit follows up, and give the same answers on every machine.
#pragma once

#include <span>

#include "app/scoring/v1/result.h"

namespace spinseek::v1 {

// Lag binning copies every peak to other frequencies, where the unbinned score does not see it.
bool is_ghost(const Peak& peak);

struct Signal {
  Parameters at{};
  double s = 0;
};

Signal signal_of(const Peak& peak, const Box& box);

// Whether `faint` may be only a harmonic of `bright`, a sideband from the spacecraft's orbit, or
// the same signal seen through a neighbouring template.
bool is_echo(const Signal& faint, const Signal& bright, const SearchSummary& search);

// The places in `peaks` of the best, up to `most`, that are neither ghosts nor echoes of others.
std::vector<u32> unrelated_peaks(std::span<const Peak> peaks, const SearchInfo& search,
                                 std::size_t most);

}  // namespace spinseek::v1
