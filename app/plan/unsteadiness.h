// How the pulsars of a box depart from a perfect clock, and what that costs a search.
// docs/explanation/unsteady.md gives the model and its sources.
#pragma once

#include <vector>

#include "app/plan/request.h"

namespace spinseek {

// The F2 that is searched for these spins and spin-downs.
Range f2_of(const SearchRequest& request, Range f0, Range f1, double span_seconds);

// The rms timing noise of a typical pulsar at the box's steepest spin-down, at its top harmonic.
double spin_noise_turns(const SearchRequest& request, double span_seconds);

// Whether the search's sensitivity allows for anything but a perfect clock.
bool allows_for_unsteadiness(const SearchRequest& request);

// How long a statistic needs a pulsar to hold its phase, and what it leaves free.
struct Hold {
  double lag_seconds = 0;  // the rms of its pairs
  double comb_orbits = 1;  // their rms distance from whole orbits
  std::size_t wander_terms = 0;
};

// S grows as the root of the window, so it gains nothing where the strain is near a half.
inline constexpr double kMostStrain = 0.42;

// A fair draw of the box's pulsars, which is the same every time.
class DrawnPulsars {
 public:
  static constexpr std::size_t kAll = 64;

  DrawnPulsars(const SearchRequest& request, double span_seconds, u32 eras,
               std::size_t count = kAll);

  bool may_glitch() const { return may_glitch_; }

  // The share of its best era that pulsar i goes through without a glitch.
  double unbroken(std::size_t i) const { return pulsars_[i].unbroken; }
  // The share of a steady pulsar's S that it keeps in that era.
  double kept(std::size_t i, const Hold& hold) const;
  // The share of its H that a model with so many terms keeps, over the stretch without a glitch.
  double kept_coherently(std::size_t i, std::size_t wander_terms) const;

  // This mean of that share goes as the number of pulsars that are found.
  double kept_for_finding(const Hold& hold) const;
  // This one leans to the pulsars that keep the least. A depth is chosen by it, so that more time
  // does not buy the steadiest pulsars at the cost of the others.
  double typically_kept(const Hold& hold) const;
  // Gives the screen's hold as it bears on the number of pulsars that are found. Limits take the
  // true one.
  Hold as_felt(Hold hold) const;
  // The power of the window by which noise and wander lower that.
  double strain(const Hold& hold) const;

 private:
  struct Pulsar {
    double unbroken = 1;
    double glitch_hertz = 0;
    // These are rms turns, less what the Parameters take up.
    double spin_noise = 0;
    double node_wander = 0;
  };
  double kept_between_glitches(const Pulsar& pulsar, const Hold& hold) const;

  double span_seconds_;
  double era_seconds_;
  bool may_glitch_ = false;
  std::vector<Pulsar> pulsars_;
};

}  // namespace spinseek
