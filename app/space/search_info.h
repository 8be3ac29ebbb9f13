// The description of a search. Its units and results all carry it, so that results alone can be
// merged.
#pragma once

#include <string>
#include <vector>

#include "app/space/parameters.h"
#include "app/space/priors.h"
#include "app/space/time_structure.h"

namespace spinseek {

// The pulsed fractions at which nine pulsars in ten are found, by the shape of the pulse. Over 1,
// no such pulsar would be.
struct Sensitivity {
  double sinusoid = 0;
  double narrow = 0;
  double double_peak = 0;

  bool operator==(const Sensitivity&) const = default;
};

// What planning worked out, for the merge and the report. It travels in every result, and a
// follow-up may read it, so it is part of what a result depends on.
struct SearchSummary {
  u32 photons = 0;
  u32 screened_photons = 0;
  double largest_weight = 1;  // what SS_MAX_WEIGHT stands for
  double window_seconds = 0;
  double comb_width = 1;     // epsilon, in orbits; 1 without a comb
  double reach_seconds = 0;  // from the epoch to the farthest photon
  double span_seconds = 0;   // from the first photon to the last; 0 if it is not known
  double mismatch = 0;
  double cells = 0;
  double trials = 0;
  double log_coherent_trials = 0;  // natural; all that a fully coherent search would try
  std::vector<double> noise_tail;  // how often one coherent trial of noise reaches each H
  Sensitivity sensitivity;
  Sensitivity steady_sensitivity{};  // for a perfect clock, unless the search assumes one anyway
  // Par-file text: the centre's position and motion, the user's orbit if it was not searched, the
  // unsteady terms that the photons were moved by, and terms on radio waves.
  std::string known_par;
  // These five may be unknown, and then have their default values.
  TimeStructure structure{};
  double sidelobe_hertz = 0;   // this over a frequency bounds the S that leaks there from zero
  double highest_noise_s = 0;  // that the screen reaches once in ten searches
  bool weights_are_probabilities = true;
  Range limit_spins{};  // if a limit holds for only these of the spins that were asked for

  bool operator==(const SearchSummary&) const = default;
};

struct SearchInfo {
  u64 id = 0;  // a fingerprint of its inputs
  u32 unit_count = 1;

  // The instant that Ticks count from, in TDB.
  i32 epoch_mjd = 0;
  Ticks epoch_in_day = 0;

  // The position that a Template's sky offset is from.
  double ra_degrees = 0;
  double dec_degrees = 0;

  // What was asked for. Bands cover each of these harmonics of the box's spins.
  Box box{};
  std::vector<u32> harmonics;

  SearchSummary summary;

  // The follow-up may free F2 and the eccentricity within these bounds.
  Range f2{};
  double eccentricity = 0;  // at most

  SearchPriors priors{};

  u32 eras = 1;  // Unit n screens era n modulo this.
  // Whether its sensitivity is only for a perfect clock in a fixed orbit.
  bool steady = true;
  double spin_noise_turns = 0;  // the rms timing noise that the follow-up allows for
  // These are for reports. They say what the box's F2 and eccentricity came from.
  Range braking_index{};  // zeros if none was given
  double least_eccentricity = 0;
  Range periastron_degrees{0, 360};

  bool operator==(const SearchInfo&) const = default;
};

}  // namespace spinseek
