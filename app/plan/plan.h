// A whole search, cut into work units of equal cost. A unit is made only when it is asked for.
#pragma once

#include <vector>

#include "app/plan/bands.h"
#include "app/plan/cascade_design.h"
#include "app/plan/pair_choice.h"
#include "app/plan/plan_units.h"
#include "app/plan/search_photons.h"

namespace spinseek {

// The time that a unit takes beside its trials.
double unit_overhead_seconds(double photons, const SearchRequest& request, const TaskShape& shape,
                             const DeviceSpeed& speed);

// The record of a search of this box, with all that does not depend on its depth.
SearchInfo search_of(const SearchPhotons& source, const SearchRequest& request, u32 eras);

class Plan {
 public:
  // Throws InputError if the search is past a limit.
  Plan(const SearchPhotons& source, const SearchRequest& request, const Depth& depth);

  // The id is 0 until it is set, since a plan does not know the inputs that it stands for.
  void set_id(u64 id) { blank_.search.id = id; }

  // Its `transform_size` is the one that was chosen.
  const Depth& depth() const { return depth_; }
  u64 least_units() const { return request_.least_units; }
  const CascadeDesign& cascade() const { return cascade_; }
  // Whether its orbits are the rows of a bank file, and not a lattice.
  bool lists_orbits() const { return space_.tiling()->rows > 0; }
  bool replaces_bank() const { return request_.bank_file && !lists_orbits(); }
  // The amplitude of the faintest harmonic that gets to the follow-up.
  double least_amplitude() const { return least_amplitude_; }
  double typical_amplitude() const { return typical_amplitude_; }
  double steady_amplitude() const { return steady_amplitude_; }
  // Whether a longer window would find no more pulsars, for what their clocks do or for the H that
  // they must reach. That takes this amplitude of a steady pulsar in all the photons.
  bool is_deep_enough(double significant_amplitude) const;
  const SearchInfo& search() const { return blank_.search; }
  const BandLayout& layout() const { return layout_; }
  double pairs() const { return layout_.shape.pairs / depth_.taps / era_share(depth_.eras); }
  std::vector<Photon> photons() const { return all_photons(blank_); }
  // The part of a pulsar's S that the photon cut leaves.
  double kept_by_cut() const { return kept_by_cut_; }

  // The time of one job of some of its trials, with their cascade.
  double screen_seconds(const DeviceSpeed& speed, double templates, double trials,
                        double cells) const;
  // The times of the whole search.
  double screen_seconds(const DeviceSpeed& speed) const;
  double seconds(const DeviceSpeed& speed) const;

  PlanUnits units() const { return {blank_, space_.tiling(), layout_.bands, cost_before_}; }
  WorkUnit unit(u32 number) const { return units().unit(number); }
  // The costliest band with a few of its trials, to time a device by.
  Workload sample(u32 trials) const;

 private:
  double job_seconds(const DeviceSpeed& speed) const;
  Plan(const SearchPhotons& source, const SearchRequest& request, const Depth& depth,
       PairChoice pairs);

  double overhead_seconds(const DeviceSpeed& speed) const;
  double band_cost(const PlannedBand& band) const;
  u64 units_needed() const;
  void size_lists();
  void measure_bands();
  const PlannedBand& costliest_band() const;

  SearchRequest request_;
  Depth depth_;
  TemplateSpace space_;
  double kept_by_cut_;
  WorkUnit blank_;  // with no bands
  BandLayout layout_;
  CascadeDesign cascade_;
  double least_amplitude_ = 0;
  double steady_amplitude_ = 0;
  double typical_amplitude_ = 0;
  double strain_ = 0;
  std::vector<double> cost_before_;  // each band; then the whole
};

}  // namespace spinseek
