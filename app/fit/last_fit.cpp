#include "app/fit/last_fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/fit/phase_fit.h"
#include "app/photons/statistics.h"
#include "app/timing/par_file.h"
#include "base/text.h"

namespace spinseek {
namespace {

using Group = std::vector<std::size_t>;

// The χ² that noise passes once in a thousand times, by the number of terms that are freed.
constexpr std::array<double, 6> kNeededGain{0, 10.8, 13.8, 16.3, 18.5, 20.5};

Group group_of(std::initializer_list<Term> terms) {
  Group group;
  for (const Term term : terms) group.push_back(static_cast<std::size_t>(term));
  return group;
}

std::vector<Group> optional_groups(const TimingModel& model) {
  using enum Term;
  std::vector<Group> groups{group_of({f1}), group_of({f1, f2})};
  if (model.position) {
    groups.push_back(group_of({east, north}));
    groups.push_back(group_of({east, north, east_motion, north_motion}));
  }
  if (model.orbit) {
    groups.push_back(group_of({a1, fb0, node}));
    groups.push_back(group_of({a1, fb0, node, shape1, shape2}));
    groups.push_back(group_of({a1, fb0, node, fb1}));
  }
  return groups;
}

// F0, and the searched terms that the photons pin down better than their ranges did.
Group searched_terms(const PhaseFit& fit, const Box& box, int harmonics) {
  using enum Term;
  const std::array<Term, kParameterCount> terms{f0, f1, east, north, a1, fb0, node};
  Group free = group_of({f0});
  for (std::size_t i = kF1; i < kParameterCount; ++i) {
    if (box[i].fixed()) continue;
    free.push_back(static_cast<std::size_t>(terms[i]));
    if (!(fit.with_free(fit.start(), free, harmonics).sigmas.back() < box[i].width()))
      free.pop_back();
  }
  return free;
}

TimingModel changed(TimingModel model, const PhaseSolution& solution) {
  for (std::size_t i = 0; i < solution.terms.size(); ++i) {
    shift_term(model, static_cast<Term>(solution.terms[i]), solution.changes[i]);
  }
  return model;
}

bool is_physical(const TimingModel& model) {
  return !model.orbit || (model.orbit->a1_light_seconds > 0 && model.orbit->frequency[0] > 0 &&
                          model.orbit->eccentricity >= 0 && model.orbit->ellipticity() < 1);
}

HTest h_of(const Folded& folded) { return h_test(folded.phase_turns, folded.weights); }

// The group that gains the most beyond what noise would, if any does.
std::optional<PhaseSolution> with_best_group(const PhaseFit& fit, const PhaseSolution& solution,
                                             const TimingModel& model, int harmonics) {
  std::optional<PhaseSolution> best;
  double best_surplus = 0;
  for (const Group& group : optional_groups(model)) {
    PhaseSolution tried = fit.with_free(solution, group, harmonics);
    const std::size_t freed = tried.terms.size() - solution.terms.size();
    const double surplus =
        (tried.power - solution.power) / tried.noise_gain - kNeededGain.at(freed);
    if (freed > 0 && surplus > best_surplus && is_physical(changed(model, tried))) {
      best_surplus = surplus;
      best = std::move(tried);
    }
  }
  return best;
}

}  // namespace

LastFit last_fit(const TimingModel& start, const Box& box, const UnitPhotons& photons) {
  const Folded folded = photons.fold(start);
  const std::vector<Mjd> arrivals = photons.arrivals(start);
  std::vector<std::vector<double>> slopes;
  for (std::size_t term = 0; term < kTermCount; ++term) {
    slopes.push_back(phase_slopes(start, static_cast<Term>(term), photons, arrivals));
  }
  const PhaseFit fit(folded, std::move(slopes));

  const HTest before = h_of(folded);
  const PhaseSolution searched =
      fit.with_free(fit.start(), searched_terms(fit, box, before.harmonics), before.harmonics);
  PhaseSolution solution = searched;
  for (;;) {
    // A sharper pulse shows more harmonics.
    const int harmonics = h_test(solution.phase_turns, folded.weights).harmonics;
    solution = fit.with_free(solution, {}, harmonics);
    std::optional<PhaseSolution> freer = with_best_group(fit, solution, start, harmonics);
    if (!freer) break;
    solution = std::move(*freer);
  }

  // The fit took phases to be linear in the terms. Where they were not, the start is kept.
  LastFit result{changed(start, solution), {}, 0};
  if (is_physical(result.model)) result.h = h_of(photons.fold(result.model)).h;
  if (result.h < before.h - 1) {
    result = {start, {}, before.h};
    solution = searched;
  }
  for (std::size_t i = 0; i < solution.terms.size(); ++i) {
    result.uncertainties.push_back(
        par_uncertainty(result.model, static_cast<Term>(solution.terms[i]), solution.sigmas[i]));
  }
  return result;
}

std::string format_fitted_par(const LastFit& fit) {
  TimingModel model = fit.model;
  model.zero_phase_arrival = model.epoch;
  const std::string plain = format_par(model);
  std::string text = fmt::format("# H = {:.1f}\n", fit.h);
  Lines lines(plain);
  while (const std::optional<std::string_view> line = lines.next()) {
    text += *line;
    for (const auto& [key, sigma] : fit.uncertainties) {
      if (line->starts_with(key + ' ')) text += fmt::format(" 1 {:.2g}", sigma);
    }
    text += '\n';
  }
  return text;
}

}  // namespace spinseek
