// A source's photons in the integers of a work unit. All that needs an ephemeris ends here.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "app/photons/photon_list.h"
#include "app/plan/photon_sweeps.h"
#include "app/plan/request.h"
#include "app/space/search_info.h"

namespace spinseek {

struct PhotonSplit {
  std::vector<Photon> screened;  // both by arrival
  std::vector<Photon> faint;
};

class SearchPhotons {
 public:
  // `known` needs a position. If it has an orbit, arrivals are moved to where they would be if it
  // were circular, which a Template can then take out. Likewise for its unsteady terms. Throws
  // InputError.
  SearchPhotons(const PhotonList& list, const TimingModel& known, Mjd epoch);
  // The photons of a stored unit, and what it says of its search.
  SearchPhotons(SearchInfo search, std::vector<Photon> photons);

  // With the epoch, the position and what the summary says about photons.
  const SearchInfo& search() const { return search_; }
  // By arrival. These are the best, if there are more than a follow-up takes.
  const std::vector<Photon>& photons() const { return by_arrival_; }
  const PhotonList& list() const { return list_; }
  double span_seconds() const;
  const TimeStructure& structure() const { return structure_; }
  bool weights_are_probabilities() const { return list_.weight_source != WeightSource::psf; }

  // Screens the heaviest photons, as far as they keep within both limits at this window.
  PhotonSplit split(double window_seconds, std::size_t max_photons, u64 max_pairs) const;
  // Of at most so many of the heaviest photons.
  const PhotonSweeps& sweeps(std::size_t max_photons = SIZE_MAX) const;

 private:
  SearchInfo search_;
  PhotonList list_;
  std::vector<Photon> as_listed_;
  std::vector<Photon> by_arrival_;
  TimeStructure structure_;
  struct Sweeps {
    std::mutex mutex;
    std::map<std::size_t, PhotonSweeps> by_count;  // of photons
  };
  std::shared_ptr<Sweeps> sweeps_ = std::make_shared<Sweeps>();
};

// With only its epoch, its centre and what was known.
SearchInfo search_about(const TimingModel& known, Mjd epoch);

Mjd epoch_of(const SearchInfo& search);

// In seconds from their search's epoch.
std::vector<double> arrival_seconds(const std::vector<Photon>& photons);

// The share of these times that have one of the `others` within the tolerance. Both are sorted.
double share_among(const std::vector<double>& times, const std::vector<double>& others,
                   double tolerance);

}  // namespace spinseek
