// Chooses all the settings of a depth together. It compares estimates, each of which takes under a
// millisecond.
#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "app/plan/cascade_design.h"
#include "app/plan/depth.h"
#include "app/plan/pair_model.h"
#include "app/plan/plan.h"
#include "app/plan/request.h"
#include "app/plan/sensitivity.h"

namespace spinseek {

// About how the least amplitude falls as the time grows.
inline constexpr double kAmplitudePerTime = 1.0 / 16;

class Tuner {
 public:
  // The source must outlive it. Throws InputError if the box does not allow what is given.
  Tuner(const SearchPhotons& source, SearchRequest request, GivenDepth given);

  // This follows from the photons and the box alone, so it is the same on every machine. Unless the
  // window is given, it is the most sensitive that takes one CPU core kDefaultCoreSeconds.
  Depth default_depth() const;

  // The most sensitive that takes about so long, or the quickest that is of any use.
  Depth within(const DeviceSpeed& speed, double seconds) const;

  // Whether a search can spare the time to try many plans, at about a twentieth of a second each.
  bool is_long(double seconds) const { return seconds > 20 && request_.regions == 1; }
  // Makes a plan that takes about so long. It tries more starting points if the search is long, or
  // if there are threads to try them on.
  Plan plan_for(const DeviceSpeed& speed, double seconds, unsigned threads) const;

  // Throws InputError if it is past a limit, or cannot keep to what was given.
  Plan plan(const Depth& depth) const;

  // The plan whose own time is nearest under that, with only the first one's window changed.
  // `speed` may differ a little from the one that its depth was chosen for.
  Plan fitted(const Plan& first, const DeviceSpeed& speed, double seconds) const;

  // Spends what the plan leaves of so many seconds on following more candidates.
  Plan with_more_units(Plan plan, const DeviceSpeed& speed, double seconds,
                       double most_units) const;

  // Only the spins change, and what it takes to be significant does not.
  void aim_at(const Region& region) { region.put(request_); }

  struct Outlook {
    double seconds = 0;   // that grow with the box
    double overhead = 0;  // and that do not
    double amplitude = std::numeric_limits<double>::infinity();
    Hold hold{};

    bool is_possible() const { return std::isfinite(amplitude); }
  };
  // What a search would take and find at that window, with the other settings of that depth.
  Outlook outlook(const Depth& like, double window, const DeviceSpeed& speed) const;

 private:
  static constexpr std::size_t kFewestWalks = 2;
  // A window whose pairs are cut harder than this costs much, and gains little.
  static constexpr double kLeastKept = 0.5;
  static constexpr double kFewestPairs = 100;  // in a search that is of any use

  // Settings are rounded so that flags can repeat them.
  static double to_three_digits(double value);

  struct Estimate {
    Depth depth;
    double seconds = 0;
    double amplitude = 0;  // of the faintest harmonic of a typical pulsar that is found
    double kept = 1;       // of its S, by the pair cut
    double pairs = 0;
    double strain = 0;
    double overhead = 0;  // among the seconds
    double needed = 0;    // the amplitude below which a deeper screen finds nothing more
    Hold hold{};
  };
  // A point of the tuner's walk. Its numbers are not rounded yet, and its `cascade` is the share of
  // noise that enters, since the S for that depends on the window.
  template <class>
  using Unrounded = double;
  using Settings = DepthSettings<Unrounded>;
  // The time that the search may take. With none, the settings balance time against depth.
  struct Goal {
    DeviceSpeed speed;
    double seconds = 0;
  };

  Plan plan_within_limits(Depth depth) const;
  bool may_comb() const;
  bool may_have(u32 eras) const;
  Range windows(double comb_width, double eras) const;
  Settings first_settings(const DeviceSpeed& speed) const;
  Settings start_of(std::size_t walk, const DeviceSpeed& speed) const;
  std::vector<Settings> neighbours(const Settings& settings, std::size_t axis,
                                   const DeviceSpeed& speed) const;
  Estimate estimate(const Settings& settings, const DeviceSpeed& speed) const;
  // These also give a loss, by which settings are compared.
  std::pair<Estimate, double> meet(Settings settings, const Goal& goal) const;
  std::pair<Estimate, double> descend(Settings settings, const Goal& goal) const;
  std::vector<Depth> best_for(const Goal& goal, std::size_t walks = kFewestWalks) const;

  const SearchPhotons& source_;
  SearchRequest request_;
  GivenDepth given_;
  PairModel pairs_;
  double faintest_useful_ = 0;  // amplitude
};

}  // namespace spinseek
