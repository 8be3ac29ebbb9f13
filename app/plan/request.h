// What the user asks of a search, apart from its photons.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <vector>
#include "app/plan/bank_file.h"
#include "app/plan/depth.h"
#include "app/screen/cost_model.h"
#include "app/space/parameters.h"
#include "app/space/priors.h"

namespace spinseek {

struct SearchRequest {
  Box box{};            // east and north run from minus to plus the sky's radius
  SearchPriors priors;  // which the box holds
  // These stand for the box's F2, which otherwise follows from f0 and f1.
  std::optional<Range> f2;
  std::optional<Range> braking_index;
  // If given, only the part of the box's eps1 and eps2 that has this eccentricity is screened.
  std::optional<Range> eccentricity;
  Range periastron_degrees{0, 360};
  bool steady = false;        // plan for a perfect clock in a fixed orbit
  bool spin_is_timed = true;  // so that it is taken to have no further glitches or noise
  std::vector<u32> harmonics{1, 2};
  std::optional<double> max_companion_solar_masses;
  std::shared_ptr<const BankFile> bank_file;  // in place of the box's orbits, which hold it

  std::size_t max_photons = SIZE_MAX;  // to screen
  u32 followed = 32;                   // in each unit
  // Only the signal frequencies between these two are screened. The spacecraft's orbit and survey
  // pattern put power below the first.
  double lowest_hertz = 0.01;
  double highest_hertz = std::numeric_limits<double>::infinity();
  // Exposures and bursts put a peak at zero frequency that stands above noise out to here. Lag
  // binning copies it to every multiple of a transform's width, where it could hide a pulsar.
  double zero_peak_hertz = 0;
  // If a limit holds for only these of the spins that were asked for.
  std::optional<Range> limit_spins{};

  // The number of regions in the whole search. They share the chance of a false alarm equally.
  u32 regions = 1;

  u64 least_units = 1;
  std::optional<double> unit_seconds;  // the longest that one should take on `unit_device`
  DeviceSpeed unit_device = kH100;

  // By default, an F2 that few young pulsars exceed, and that is nothing in a millisecond pulsar.
  Range f2_to_free() const {
    const double most = 1e-11 * std::max(-box[kF1].low, box[kF1].high);
    return f2.value_or(box[kF1].fixed() ? Range{} : Range{-most, most});
  }
  double lowest_signal() const { return std::max(box[kF0].low * harmonics.front(), lowest_hertz); }
  // Narrows `limit_spins`.
  void limit_only(Range spins) {
    const Range now = limit_spins.value_or(box[kF0]);
    if (spins.low <= now.low && spins.high >= now.high) return;
    limit_spins = {std::max(now.low, spins.low), std::min(now.high, spins.high)};
  }
  double eccentricity_to_free() const {
    return eccentricity ? eccentricity->high : box[kA1].fixed() ? 0 : 0.02;
  }
};

// A search that is given no budget and no window takes one CPU core so long.
inline constexpr double kDefaultCoreSeconds = 20;

// What a search with no box covers, in Hz and Hz/s.
inline constexpr Range kPulsarSpins{0.5, 800};
inline constexpr Range kPulsarSpinDowns{-1e-9, 0};

// One part of a search that goes deepest where pulsars are likeliest. It is an ordinary search.
struct Region {
  Range f0;  // spins
  Range f1;
  u32 harmonic = 1;  // the one that is screened
  double prior = 0;  // the chance that a pulsar of the box has its strongest harmonic here
  double share = 0;  // of the budget; 0 if that does not reach it

  bool is_searched() const { return share > 0; }

  void put(SearchRequest& request) const {
    request.box[kF0] = f0;
    request.box[kF1] = f1;
    request.harmonics = {harmonic};
  }
};

}  // namespace spinseek
