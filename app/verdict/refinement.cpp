#include "app/verdict/refinement.h"

#include <algorithm>

#include "app/fit/spin_fraction.h"
#include "app/photons/statistics.h"
#include "app/statistics/significance.h"
#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/stop_point.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr double kCellTurns = 0.08;

// The rms phase of the largest F2 that the search allows. It is nothing in a millisecond pulsar.
double turns_of_f2(const SearchInfo& search) {
  return search.f2.width() / 2 * std::pow(search.summary.span_seconds, 3) / 127;
}

// A semicoherent cell is as many coherent cells wide as there are windows in the time that a term
// takes to show. These widths are 1σ, in rms turns.
std::map<Term, double> with_cell(std::map<Term, double> widths, const SearchInfo& search,
                                 const Freedoms& freedoms, double window_seconds) {
  const double span = search.summary.span_seconds;
  const double windows = std::max(span / window_seconds, 1.0);
  const double in_half_year = std::max(std::min(kSecondsPerYear / 2, span) / window_seconds, 1.0);
  const auto widen = [&](Term term, double cells) {
    widths[term] = std::max(widths[term], kCellTurns * cells);
  };
  for (const auto& [term, cells] : {std::pair(Term::f0, windows),
                                    {Term::f1, windows},
                                    {Term::position, in_half_year},
                                    {Term::a1, 1},
                                    {Term::node, 1},
                                    {Term::fb0, 1}}) {
    if (freedoms[term].mode == Freedom::free) widen(term, cells);
  }
  // Most of a cubic is a slope, which F0 must be free to take back.
  constexpr double kF2CellsPerWindow = 1.5;
  if (const double f2_turns = turns_of_f2(search); f2_turns > kCellTurns) {
    const double cells = std::min(kF2CellsPerWindow * windows, f2_turns / kCellTurns);
    widen(Term::f2, cells);
    widen(Term::f0, cells);
  }
  return widths;
}

struct Alias {
  TimingModel model;
  double h = 0;
};

Alias best_alias(const TimingModel& model, const SearchInfo& search, const UnitPhotons& photons) {
  constexpr double kSeconds = 2;
  const Folded folded = photons.fold(model);
  Alias same{model, h_test(folded.phase_turns, folded.weights).h};
  const std::vector<double>& aliases = search.summary.structure.aliases;
  if (search.box[kF0].fixed()) return same;
  // The search goes out to 3σ.
  const double sigma_hertz = std::max(aliases.empty() ? 0 : std::ranges::max(aliases) / 2,
                                      1 / search.summary.span_seconds);
  std::vector<double> shift = folded.emitted_seconds;
  for (double& turns : shift) turns *= sigma_hertz;
  const std::optional<CoherentPeak> peak =
      coherent_search(folded, {shift}, kSeconds, Climb::to_the_top);
  if (!peak || peak->h <= same.h || std::abs(peak->sigmas[0]) * sigma_hertz > 0.1 * model.spin[0])
    return same;
  Alias best{model, peak->h};
  best.model.spin[0] += peak->sigmas[0] * sigma_hertz;
  return best;
}

// At a wrong alias of a harmonic, the spin's other harmonics do not fold, and so cannot show.
Alias best_alias_or_fraction(const TimingModel& model, const SearchInfo& search,
                             const UnitPhotons& photons) {
  constexpr double kClearlyBetter = 1.3;
  Alias best = best_alias(model, search, photons);
  if (search.summary.structure.aliases.empty() || search.box[kF0].fixed()) return best;
  for (const int n : {2, 3, 5}) {
    const Alias slower = best_alias(at_spin_ratio(model, 1.0 / n), search, photons);
    const Parameters spin{slower.model.spin[0], slower.model.f1()};
    if (unexplained_h(slower.h, spin, search.summary) > kClearlyBetter * best.h) best = slower;
  }
  return best;
}

}  // namespace

FitStart plainest_start(FitStart start, const SearchInfo& search, const UnitPhotons& photons) {
  constexpr double kLongSeconds = 1e6;
  constexpr double kNearlyAsGood = 0.95;
  const bool is_short =
      search.summary.span_seconds > 0 && search.summary.span_seconds < kLongSeconds;
  if (!is_short && search.summary.structure.aliases.empty()) return start;
  const Alias best = best_alias_or_fraction(start.guess, search, photons);
  // The epoch may lie far outside the photons, where an F1 that they cannot measure spoils F0.
  if (const Range f1 = search.box[kF1]; is_short && !f1.fixed() && f1.holds(0)) {
    TimingModel steady = start.model;
    const auto [first, last] = std::ranges::minmax(photons.arrivals(steady));
    add_turns(steady, first + (last - first) / 2, {0, 0, -steady.f1()});
    if (const Alias plain = best_alias_or_fraction(steady, search, photons);
        plain.h > kNearlyAsGood * best.h) {
      start.freedoms[Term::f1] = {Freedom::tested};
      return {plain.model, plain.model, start.freedoms};
    }
  }
  const double ratio = 1 / std::round(start.guess.spin[0] / best.model.spin[0]);
  start.model = at_spin_ratio(start.model, ratio);
  start.model.spin[0] += best.model.spin[0] - ratio * start.guess.spin[0];
  start.guess = best.model;
  return start;
}

Refinement refine_candidate(const SearchInfo& search, const FitStart& start,
                            const UnitPhotons& photons, const std::map<Term, double>& widths,
                            double seconds) {
  const std::string par = format_par(start.guess);
  const auto box_at = [&](double window) {
    return RefineBox(par, photons, start.freedoms,
                     with_cell(widths, search, start.freedoms, window));
  };
  double window = search.summary.window_seconds;
  for (; window < search.summary.span_seconds; window *= 2) {
    stop_point();
    const RefineBox box = box_at(window);
    if (auto peak = coherent_search(photons.fold(box.middle()), box.shifts(), seconds))
      return {box, std::move(*peak)};
  }
  return refine_box(box_at(window), photons, seconds);
}

FitStart with_any_f2(FitStart start, double h, const SearchInfo& search,
                     const UnitPhotons& photons) {
  constexpr double kBrightH = 500;  // The fit can connect such a pulsar's phase by itself.
  constexpr double kClearlyBetter = 1.2;
  constexpr double kSeconds = 0.2;
  if (h > kBrightH || turns_of_f2(search) < kCellTurns) return start;
  try {
    const Refinement found = refine_candidate(search, start, photons, {}, kSeconds);
    if (found.peak.h > kClearlyBetter * h) start.guess = found.best();
    return start;
  } catch (const InputError&) {
    return start;  // Even its coherent cell has too many terms to search.
  }
}

Refinement refine_box(RefineBox box, const UnitPhotons& photons, double seconds) {
  std::optional<CoherentPeak> peak =
      coherent_search(photons.fold(box.middle()), box.shifts(), seconds);
  if (!peak) {
    throw InputError(
        "its box, of {}, is too large for a coherent search in {}; raise `budget`, `fix` a term, "
        "or use 'search'",
        listed(box.names()), format_duration(seconds));
  }
  return {std::move(box), std::move(*peak)};
}

}  // namespace spinseek
