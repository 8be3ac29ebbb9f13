#include "app/verdict/refinement.h"

#include <algorithm>

#include "app/timing/par_file.h"
#include "base/error.h"
#include "base/stop_point.h"
#include "base/text.h"

namespace spinseek {
namespace {

// A semicoherent cell is as many coherent cells wide as there are windows in the time that a term
// takes to show. These widths are 1σ, in rms turns.
std::map<Term, double> with_cell(std::map<Term, double> widths, const SearchInfo& search,
                                 const Freedoms& freedoms, double window_seconds) {
  constexpr double kCellTurns = 0.08;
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
  // A millisecond pulsar's F2 moves no phase. A cubic has about F2 T³ / 300 turns rms.
  const double f2_turns = search.f2.width() / 2 * std::pow(span, 3) / 300;
  if (f2_turns > kCellTurns) widen(Term::f2, std::min(windows / 2, f2_turns / kCellTurns));
  return widths;
}

}  // namespace

Refinement refine_candidate(const Candidate& candidate, const SearchInfo& search,
                            const FitStart& start, const UnitPhotons& photons,
                            const std::map<Term, double>& widths, double seconds) {
  const std::string par = format_par(start.guess);
  const auto box_at = [&](double window) {
    return RefineBox(par, photons, start.freedoms,
                     with_cell(widths, search, start.freedoms, window));
  };
  double window = std::max(search.summary.window_seconds, candidate.coherence_seconds);
  for (; window < search.summary.span_seconds; window *= 2) {
    stop_point();
    const RefineBox box = box_at(window);
    if (auto peak = coherent_search(photons.fold(box.middle()), box.shifts(), seconds))
      return {box, std::move(*peak)};
  }
  return refine_box(box_at(window), photons, seconds);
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
