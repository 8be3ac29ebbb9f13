// Telling a pulsar's echoes from other signals. Both a unit and the merge use these rules, which
// give the same answers on every machine.
#pragma once

#include <span>

#include "app/formats/result.h"

namespace spinseek {

// Lag binning copies every peak to other frequencies, where the unbinned score does not see it.
bool is_ghost(const Peak& peak);

// How far from the epoch the photons reach, and how finely the search resolves frequency.
struct Resolution {
  double reach_seconds = 0;
  double window_seconds = 0;
};

struct Signal {
  Parameters at{};
  double s = 0;
};

Signal signal_of(const Peak& peak, const Box& box);

// Whether `faint` may be only a harmonic of `bright`, a sideband from the spacecraft's orbit, or
// the same signal seen through a neighbouring template.
bool is_echo(const Signal& faint, const Signal& bright, const Resolution& resolution);

}  // namespace spinseek
