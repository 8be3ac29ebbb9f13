#include "app/fit/last_fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/fit/connection.h"
#include "app/fit/phase_fit.h"
#include "app/photons/statistics.h"
#include "base/error.h"

namespace spinseek {
namespace {

constexpr std::size_t kMostPhotons = 1 << 17;
// A connection must gain this much log evidence over a fit that starts from the guess.
constexpr double kConnectionPenalty = 5;

HTest h_of(const Folded& folded) { return h_test(folded.phase_turns, folded.weights); }

bool is_physical(const TimingModel& model) {
  return model.spin[0] > 0 &&
         (!model.orbit || (model.orbit->a1_light_seconds >= 0 && model.orbit->frequency[0] > 0 &&
                           model.orbit->ellipticity() < 1));
}

// Sets START and FINISH to whole days, with a margin for what barycentring can move a photon by.
void set_span(TimingModel& model, const UnitPhotons& photons) {
  constexpr double kMarginSeconds = 600;
  const std::vector<Mjd> arrivals = photons.arrivals(model);
  const auto [first, last] = std::ranges::minmax(arrivals);
  model.start = Mjd{(first - kMarginSeconds).day, 0};
  model.finish = Mjd{(last + kMarginSeconds).day + 1, 0};
  if (!model.zero_phase_arrival) {
    model.zero_phase_arrival = std::clamp(model.epoch, *model.start, *model.finish);
  }
}

std::vector<double> turns_gained(const FitStart& start, const UnitPhotons& photons) {
  std::vector<double> gained = photons.turns(start.guess);
  std::ranges::transform(gained, photons.turns(start.model), gained.begin(), std::minus());
  return gained;
}

struct Solved {
  PhaseFit fitted;
  UnitPhotons photons;
};

Solved solve_connected(const FitStart& start, const UnitPhotons& photons,
                       const Connection& connection) {
  std::vector<std::size_t> indices(connection.end - connection.first);
  std::iota(indices.begin(), indices.end(), connection.first);
  const UnitPhotons connected = photons.only(indices);
  ConnectedPhases phases{turns_gained(start, connected)};
  for (const std::size_t j : indices)
    phases.added_turns[j - connection.first] += connection.added_turns[j];
  for (const double seconds : connection.glitch_seconds) {
    phases.glitches.push_back(start.guess.epoch + seconds);
  }
  Solved solved{fit_phases(start, connected, phases), connected};
  solved.fitted.fit.connected =
      indices.size() == photons.weights().size() ? Connected::throughout : Connected::in_part;
  return solved;
}

Solved solve(const FitStart& start, const UnitPhotons& photons) {
  constexpr double kHopelessH = 20;
  const Folded folded = photons.fold(start.guess);
  const Coherence coherence = coherence_of(folded);
  std::optional<Solved> best;
  if (!coherence.is_steady) {
    const Connection connection = connect_phase(start, photons, folded, coherence);
    if (connection.end > 0 && connection.log_evidence > 0)
      best = solve_connected(start, photons, connection);
  }
  // A log likelihood is about H / 2, and a fit from the guess seldom gains a factor of 4.
  const double guess_h = h_of(folded).h;
  if (!best || (guess_h > kHopelessH && 2 * guess_h > best->fitted.log_evidence)) {
    PhaseFit direct = fit_phases(start, photons, {turns_gained(start, photons)});
    if (!best || direct.log_evidence + kConnectionPenalty > best->fitted.log_evidence) {
      const bool is_confirmed = coherence.is_steady ||
                                (best && best->fitted.fit.connected == Connected::throughout) ||
                                coherence_of(photons.fold(direct.fit.model)).is_steady;
      direct.fit.connected = is_confirmed ? Connected::throughout : Connected::unknown;
      best = {std::move(direct), photons};
    }
  }
  return std::move(*best);
}

void add_warnings(LastFit& fit) {
  const TimingModel& model = fit.model;
  if (fit.connected == Connected::in_part && model.start && model.finish) {
    fit.warnings.push_back(fmt::format(
        "Phase is connected only from MJD {} to {}, its START and FINISH; beyond them it is lost, "
        "or the pulse fades.",
        model.start->day, model.finish->day));
  } else if (fit.connected == Connected::unknown) {
    fit.warnings.emplace_back(
        "The pulse is not the same throughout, and phase could not be connected; the solution may "
        "hold over only a part of the span.");
  }
  if (const double ratio = fit.likelier_spin_ratio; ratio != 1) {
    fit.warnings.push_back(fmt::format("The spin {} {:.7f} Hz: the pulse {}.",
                                       ratio < 1 ? "is likelier" : "may be", ratio * model.spin[0],
                                       ratio < 1
                                           ? "differs from one turn of this solution to the next"
                                           : "repeats within a turn of this solution"));
  }
  if (model.orbit && model.orbit->model != OrbitModel::ell1 &&
      !is_written_by_period(*model.orbit)) {
    fit.warnings.emplace_back("tempo2 cannot read FBn in this model of the orbit; PINT can.");
  }
}

LastFit fitted(const FitStart& start, const UnitPhotons& photons) {
  Solved solved = solve(start, photons.only(heaviest(photons.weights(), 0.999, kMostPhotons)));
  LastFit fit = std::move(solved.fitted.fit);
  if (!is_physical(fit.model) || !fit.is_fitted()) throw InputError("it gave no possible pulsar");
  set_span(fit.model, fit.connected == Connected::in_part ? solved.photons : photons);
  fit.h = h_of(photons.fold(fit.model)).h;

  const Folded folded = solved.photons.fold(fit.model);
  fit.pulse = fit_template(folded.phase_turns, folded.weights);
  fit.log_likelihood = fit.pulse.log_likelihood(folded.phase_turns, folded.weights);
  fit.likelier_spin_ratio = likelier_spin_ratio(solved.photons.turns(fit.model), folded.weights);
  add_warnings(fit);
  return fit;
}

}  // namespace

LastFit last_fit(const FitStart& start, const UnitPhotons& photons) {
  LastFit unfitted{start.guess};
  try {
    unfitted.h = h_of(photons.fold(start.guess)).h;
    set_span(unfitted.model, photons);
    return fitted(start, photons);
  } catch (const InputError& error) {
    unfitted.warnings.push_back(fmt::format(
        "The last fit failed, so this is the search's own solution: {}.", error.what()));
  }
  return unfitted;
}

std::string format_fitted_par(const LastFit& fit) {
  TimingModel model = fit.model;
  if (!model.zero_phase_arrival) model.zero_phase_arrival = model.epoch;
  std::string text = fmt::format("# H = {:.1f}\n", fit.h);
  for (const std::string& warning : fit.warnings) text += fmt::format("# {}\n", warning);
  return text + format_portable_par(model, fit.uncertainties);
}

}  // namespace spinseek
