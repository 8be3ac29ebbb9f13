// A whole search, cut into work units of equal cost. A unit is made only when it is asked for.
#pragma once

#include <vector>

#include "app/plan/bands.h"
#include "app/plan/cascade_design.h"
#include "app/plan/pair_choice.h"
#include "app/plan/search_photons.h"
#include "app/unit/result.h"

namespace spinseek {

// What a unit of version 2 takes beside its trials.
double v2_overhead_seconds(std::size_t photons, const SearchRequest& request,
                           const TaskShape& shape, const DeviceSpeed& speed);

// The steps of the comb's cells across its width; 0 if there is none.
double comb_oversample(const SearchRequest& request, const Depth& depth);

// All that making a plan's units takes. A saved plan holds this.
struct PlanParts {
  u32 scoring = 0;
  WorkUnit blank;  // with no bands
  std::shared_ptr<const Tiling> tiling;
  UnitMethod method;  // with no tiling and no bands
  std::vector<PlannedBand> bands;
  std::vector<double> cost_before;  // each band; then the whole

  WorkUnit unit(u32 number) const;
  // All in which one unit of version 2 differs from another, but for its number.
  std::vector<SlotBand> bands_of(u32 number) const;
};

class Plan {
 public:
  // Throws InputError if the search is past a limit.
  Plan(const SearchPhotons& source, const SearchRequest& request, const Depth& depth);

  // The id is 0 until it is set, since a plan does not know the inputs that it stands for.
  void set_id(u64 id) { blank_.search.id = id; }
  // Later units get the photons and the SearchInfo of this one, which an earlier run made of the
  // same search, perhaps with another libm.
  void continue_from(const WorkUnit& saved);

  u32 scoring_version() const { return depth_.scoring; }
  const Depth& depth() const { return depth_; }
  double band_fraction() const { return request_.band_fraction; }
  const PlannedCascade& cascade() const { return cascade_; }
  // Whether its orbits are the rows of a bank file, and not a lattice.
  bool lists_orbits() const { return space_.tiling()->rows > 0; }
  bool replaces_bank() const { return request_.bank_file && !lists_orbits(); }
  // Of the faintest harmonic that gets to the follow-up.
  double least_amplitude() const { return least_amplitude_; }
  const SearchInfo& search() const { return blank_.search; }
  const BandLayout& layout() const { return layout_; }
  std::vector<Photon> photons() const { return all_photons(blank_); }
  // The part of a pulsar's S that the photon cut leaves.
  double kept_by_cut() const { return kept_by_cut_; }

  // For one job of some of its trials, with their cascade.
  double screen_seconds(const DeviceSpeed& speed, double templates, double trials,
                        double cells) const;
  // For the whole search.
  double screen_seconds(const DeviceSpeed& speed) const;
  double seconds(const DeviceSpeed& speed) const;

  PlanParts parts() const;
  WorkUnit unit(u32 number) const { return parts().unit(number); }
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
  std::vector<SlotBand> sample_bands(u32 trials) const;
  // With all of their templates listed, whatever the cuts.
  Workload uncut(const std::vector<SlotBand>& bands) const;

  SearchRequest request_;
  Depth depth_;
  TemplateSpace space_;
  double kept_by_cut_;
  WorkUnit blank_;  // with no bands
  BandLayout layout_;
  CascadeDesign cascade_;
  double least_amplitude_ = 0;
  std::vector<double> cost_before_;  // each band; then the whole
};

}  // namespace spinseek
