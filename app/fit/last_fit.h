// The timing solution of a significant candidate, in double precision on the astronomer's machine.
// docs/explanation/fit.md describes the method.
#pragma once

#include <string>
#include <vector>

#include "app/fit/fit_terms.h"
#include "app/fit/pulse_template.h"
#include "app/fit/unit_photons.h"
#include "app/timing/par_file.h"

namespace spinseek {

struct FitStart {
  // Terms keep these values unless freed, and priors centre here. The position is at its epoch.
  TimingModel model;
  // The guess adds any higher-order terms that are known. It holds the phase over some stretch.
  TimingModel guess;
  Freedoms freedoms;
};

struct RedNoise {
  double rms_turns = 0;  // the part that the fit's other terms cannot absorb
  double index = 0;      // its power falls as frequency to the minus this
};

enum class Connected {
  throughout,
  in_part,  // from the model's START to its FINISH
  unknown,  // the pulse is not the same throughout, and no better solution was found
};

struct LastFit {
  TimingModel model;
  ParValues uncertainties{};  // for the free terms only
  double h = 0;               // over all the photons

  PulseTemplate pulse{};  // at the model's phases; without peaks if there was no fit
  double log_likelihood = 0;
  // The fit chose among about e to this many solutions: it is ln L less the log evidence.
  double log_trials = 0;
  std::optional<RedNoise> spin_noise{};
  std::optional<RedNoise> orbit_noise{};
  Connected connected = Connected::unknown;
  std::vector<double> glitch_sigma_days{};  // of the date of each of the model's glitches
  double likelier_spin_ratio = 1;           // what F0 might be multiplied by, if that is in doubt
  std::vector<std::string> warnings{};
  std::vector<std::vector<double>> covariance{};  // of the `uncertainties`, in their order

  bool is_fitted() const { return !pulse.peaks().empty(); }
};

// Connects the phase, and frees each tested term that the photons call for. If that fails it gives
// the guess, with a warning.
LastFit last_fit(const FitStart& start, const UnitPhotons& photons);

// Fits again at a multiple or a fraction of a fit's spin. `guess` is that fit's model, scaled.
LastFit fit_at_other_spin(FitStart start, const LastFit& fit, const TimingModel& guess,
                          const UnitPhotons& photons);
// Gives the start at so many times its spin, with a guess that has that spin already.
FitStart start_at_other_spin(FitStart start, const TimingModel& guess, double ratio);
// Returns the photons that carry nearly all the weight, of those whose phase the fit connects.
UnitPhotons connected_photons(const LastFit& fit, const UnitPhotons& photons);

// Returns the par file with fit flags and uncertainties, under comments with H and any warnings.
std::string format_fitted_par(const LastFit& fit);

}  // namespace spinseek
