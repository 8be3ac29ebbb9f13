// A unit's photons as arrivals again, so that they can be folded with any nearby solution.
#pragma once

#include <span>
#include <vector>

#include "app/photons/photon_list.h"
#include "app/space/search_info.h"

namespace spinseek {

class UnitPhotons {
 public:
  UnitPhotons(std::span<const Photon> photons, const SearchInfo& search);

  // At the barycentre, for a source at the model's position.
  std::vector<Mjd> arrivals(const TimingModel& model) const;
  // From the barycentre, in light-seconds.
  const std::vector<Vec3>& observers() const { return observers_; }

  Folded fold(const TimingModel& model) const;

 private:
  std::optional<SkyPosition> position_;  // that `arrivals_` are for
  std::vector<Mjd> arrivals_;
  std::vector<Vec3> observers_;
  std::vector<double> weights_;
};

}  // namespace spinseek
