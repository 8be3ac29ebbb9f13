#include "app/scoring/v1/spins.h"

#include <algorithm>
#include <cmath>

namespace spinseek::v1 {
namespace {

// Folded at half its frequency, a sinusoid has the higher H one time in seven, by noise alone. So
// near-ties go to the higher frequency, and to the range that was searched.
constexpr double kPriorPerOctave = 8;
constexpr double kPriorInRange = 8;

Parameters times(Parameters at, double ratio) {
  at[kF0] *= ratio;
  at[kF1] *= ratio;
  return at;
}

Range f1_of_signals(const SearchInfo& search) {
  Range all = search.box[kF1].times(search.harmonics.front());
  for (const u32 harmonic : search.harmonics) all = hull(all, search.box[kF1].times(harmonic));
  return all;
}

Freedom freedom_within(const Box& ranges, double price) {
  Freedom freedom{{}, ranges, price};
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!ranges[i].fixed()) freedom.free.push_back(i);
  }
  freedom.ranges[kF0] = {};
  return freedom;
}

double miss(double value, Range range) {
  return std::max({range.low - value, value - range.high, 0.0});
}

// The searched harmonic that puts the spin nearest the box, by f0 and then by f1.
u32 likeliest_harmonic(const Parameters& signal, const SearchInfo& search) {
  const auto distance = [&](u32 harmonic) {
    return std::pair(miss(signal[kF0] / harmonic, search.box[kF0]),
                     miss(signal[kF1] / harmonic, search.box[kF1]));
  };
  const auto best = std::min_element(search.harmonics.begin(), search.harmonics.end(),
                                     [&](u32 a, u32 b) { return distance(a) < distance(b); });
  return best == search.harmonics.end() ? 1 : *best;
}

Parameters likeliest_spin(const Parameters& signal, const SearchInfo& search) {
  Parameters spin = times(signal, 1.0 / likeliest_harmonic(signal, search));
  for (const Parameter i : {kF0, kF1}) {
    if (search.box[i].fixed()) spin[i] = search.box[i].low;
  }
  return spin;
}

}  // namespace

Parameters with_fixed_values(Parameters signal, const SearchInfo& search) {
  if (const Range f0 = search.box[kF0]; f0.fixed()) {
    signal[kF0] = f0.low * likeliest_harmonic(signal, search);
  }
  if (const Range f1 = f1_of_signals(search); f1.fixed()) signal[kF1] = f1.low;
  return signal;
}

Freedom signal_freedom(const SearchInfo& search) {
  constexpr double kPriceInS = 0.1;  // near the threshold, as likely as a change of 1 in H
  Box ranges = search.box;
  ranges[kF1] = f1_of_signals(search);
  return freedom_within(ranges, kPriceInS);
}

Freedom spin_freedom(const SpinChoice& choice, const SearchInfo& search) {
  Box ranges = search.box;
  if (!ranges[kF1].fixed()) ranges[kF1] = f1_of_signals(search).times(choice.ratio);
  return freedom_within(ranges, 1);
}

std::vector<SpinChoice> spin_choices(const Parameters& signal, const SearchInfo& search) {
  if (search.box[kF0].fixed()) {
    return {{likeliest_spin(signal, search), 1.0 / likeliest_harmonic(signal, search)}};
  }
  std::vector<double> ratios{1, 2, 1.0 / 2, 1.0 / 3};
  for (const u32 harmonic : search.harmonics) {
    if (harmonic > 3) ratios.push_back(1.0 / harmonic);
  }
  std::vector<SpinChoice> choices;
  for (const double ratio : ratios) {
    Parameters at = times(signal, ratio);
    if (search.box[kF1].fixed()) at[kF1] = search.box[kF1].low;
    choices.push_back({at, ratio});
  }
  return choices;
}

double spin_prior(const SpinChoice& choice, const SearchInfo& search) {
  const double octaves = choice.ratio >= 1 ? choice.ratio - 1 : 2 * choice.ratio - 2;
  return kPriorPerOctave * octaves + (search.box[kF0].holds(choice.at[kF0]) ? kPriorInRange : 0);
}

}  // namespace spinseek::v1
