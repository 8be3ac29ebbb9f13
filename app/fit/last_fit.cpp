#include "app/fit/last_fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "app/fit/connection.h"
#include "app/fit/fit_checks.h"
#include "app/fit/phase_fit.h"
#include "app/fit/spin_fraction.h"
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

// In a short exposure a fit can run off toward zero frequency, where all photons share one phase.
bool stays_near(const TimingModel& guess, const TimingModel& fitted, const UnitPhotons& photons) {
  constexpr double kTurns = 3;
  constexpr double kShareOfTurns = 1e-3;  // No glitch or orbit changes a spin by more.
  const UnitPhotons ends =
      photons.only(std::array<std::size_t, 2>{0, photons.weights().size() - 1});
  const auto turns_between = [&](const TimingModel& model) {
    const std::vector<double> turns = ends.turns(model);
    return turns[1] - turns[0];
  };
  const double guessed = turns_between(guess);
  return std::abs(turns_between(fitted) - guessed) < kTurns + kShareOfTurns * std::abs(guessed);
}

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
  const Coherence coherence = coherence_of(folded, start.guess.spin[0]);
  std::optional<Solved> best;
  if (!coherence.is_steady) {
    const Connection connection = connect_phase(start, photons, folded, coherence);
    if (connection.end > 0 && connection.log_evidence > 0)
      best = solve_connected(start, photons, connection);
    if (best && !stays_near(start.guess, best->fitted.fit.model, best->photons)) best.reset();
  }
  // A log likelihood is about H / 2, and a fit from the guess seldom gains a factor of 4.
  const double guess_h = h_of(folded).h;
  if (!best || (guess_h > kHopelessH && 2 * guess_h > best->fitted.log_evidence)) {
    PhaseFit direct = fit_phases(start, photons, {turns_gained(start, photons)});
    if (!best || direct.log_evidence + kConnectionPenalty > best->fitted.log_evidence) {
      const bool is_confirmed =
          coherence.is_steady || (best && best->fitted.fit.connected == Connected::throughout) ||
          coherence_of(photons.fold(direct.fit.model), start.guess.spin[0]).is_steady;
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
  if (model.orbit && model.orbit->model != OrbitModel::ell1 && !is_written_by_period(model)) {
    fit.warnings.emplace_back("tempo2 cannot read FBn in this model of the orbit; PINT can.");
  }
}

UnitPhotons heavy_photons(const UnitPhotons& photons) {
  return photons.only(heaviest(photons.weights(), 0.999, kMostPhotons));
}

// If `solve` fails, this gives the guess with a warning.
LastFit fit_by(const std::function<Solved()>& solve, const TimingModel& guess,
               const UnitPhotons& photons) {
  LastFit unfitted{guess};
  try {
    unfitted.h = h_of(photons.fold(guess)).h;
    set_span(unfitted.model, photons);
    Solved solved = solve();
    LastFit fit = std::move(solved.fitted.fit);
    if (!is_physical(fit.model) || !fit.is_fitted()) throw InputError("it gave no possible pulsar");
    if (!stays_near(guess, fit.model, solved.photons)) throw InputError("it left that spin");
    fit.model.place_zero_phase();
    set_span(fit.model, fit.connected == Connected::in_part ? solved.photons : photons);
    fit.h = h_of(photons.fold(fit.model)).h;
    const Folded folded = solved.photons.fold(fit.model);
    fit.pulse = fit_template(folded.phase_turns, folded.weights);
    fit.log_likelihood = fit.pulse.log_likelihood(folded.phase_turns, folded.weights);
    if (has_unfolded_stretch(folded, fit.pulse)) fit.connected = Connected::unknown;
    for (const Glitch& glitch : fit.model.glitches) {
      fit.glitch_sigma_days.push_back(
          glitch_date_sigma(glitch, fit.model.epoch, folded, fit.pulse) / kSecondsPerDay);
    }
    add_warnings(fit);
    return fit;
  } catch (const InputError& error) {
    unfitted.warnings.push_back(fmt::format(
        "The last fit failed, so this is the search's own solution: {}.", error.what()));
  }
  return unfitted;
}

}  // namespace

LastFit last_fit(const FitStart& start, const UnitPhotons& photons) {
  constexpr int kMostRounds = 4;
  constexpr double kWorthAnotherRound = 1.15;
  const UnitPhotons heavy = heavy_photons(photons);
  const auto fit_from = [&](const FitStart& from) {
    return fit_by([&] { return solve(from, heavy); }, from.guess, photons);
  };
  // A wandering node may be followed in only some stretches, and from those the next round gets
  // further.
  const auto may_go_further = [&](const LastFit& fit) {
    return fit.orbit_noise && fit.model.glitches.empty() &&
           !coherence_of(heavy.fold(fit.model), fit.model.spin[0]).is_steady;
  };
  LastFit best = fit_from(start);
  for (int round = 1; round < kMostRounds && may_go_further(best); ++round) {
    LastFit next = fit_from({start.model, best.model, start.freedoms});
    const double gain = next.h / best.h;
    if (gain > 1 && next.is_fitted()) best = std::move(next);
    if (!(gain > kWorthAnotherRound)) break;
  }
  return best;
}

FitStart start_at_other_spin(FitStart start, const TimingModel& guess, double ratio) {
  start.model = at_spin_ratio(start.model, ratio);
  start.guess = guess;
  start.freedoms[Term::f1].sigma *= ratio;
  return start;
}

LastFit fit_at_other_spin(FitStart start, const LastFit& fit, const TimingModel& guess,
                          const UnitPhotons& photons) {
  start = start_at_other_spin(std::move(start), guess, guess.spin[0] / fit.model.spin[0]);
  const auto solve_again = [&] {
    const UnitPhotons connected = connected_photons(fit, photons);
    ConnectedPhases phases{turns_gained(start, connected)};
    for (const Glitch& glitch : guess.glitches) {
      if (std::ranges::count(start.model.glitches, glitch.epoch, &Glitch::epoch) == 0)
        phases.glitches.push_back(glitch.epoch);
    }
    Solved solved{fit_phases(start, connected, phases), connected};
    solved.fitted.fit.connected = fit.connected;
    return solved;
  };
  return fit_by(solve_again, guess, photons);
}

UnitPhotons connected_photons(const LastFit& fit, const UnitPhotons& photons) {
  UnitPhotons heavy = heavy_photons(photons);
  if (fit.connected != Connected::in_part) return heavy;
  std::vector<std::size_t> indices;
  for (std::size_t j = 0; const Mjd arrival : heavy.arrivals(fit.model)) {
    if (arrival >= fit.model.start && arrival <= fit.model.finish) indices.push_back(j);
    ++j;
  }
  return heavy.only(indices);
}

std::string format_fitted_par(const LastFit& fit) {
  TimingModel model = fit.model;
  if (!model.zero_phase_arrival) model.zero_phase_arrival = model.epoch;
  std::string text = fmt::format("# H = {:.1f}\n", fit.h);
  for (const std::string& warning : fit.warnings) text += fmt::format("# {}\n", warning);
  for (int number = 1; const double days : fit.glitch_sigma_days)
    text += fmt::format("# GLEP_{} is uncertain by {:.2g} days.\n", number++, days);
  return text + format_portable_par(model, fit.uncertainties);
}

}  // namespace spinseek
