// Photons as arrivals at the barycentre, so that they can be folded with any nearby solution.
#pragma once

#include <span>
#include <vector>

#include "app/photons/photon_list.h"
#include "app/space/search_info.h"

namespace spinseek {

class UnitPhotons {
 public:
  UnitPhotons(std::span<const Photon> photons, const SearchInfo& search);
  // Barycentres a list's photons for a source near this position.
  UnitPhotons(const PhotonList& list, const std::optional<SkyPosition>& position);

  UnitPhotons only(std::span<const std::size_t> indices) const;
  const std::vector<double>& weights() const { return weights_; }
  // This is false for barycentred times whose position is not known.
  bool can_move() const { return position_.has_value(); }

  // Returns the arrivals at the barycentre, for a source at the model's position.
  std::vector<Mjd> arrivals(const TimingModel& model) const;
  // Returns the observer's position for each photon, in light-seconds from the barycentre.
  const std::vector<Vec3>& observers() const { return observers_; }

  Folded fold(const TimingModel& model) const {
    return fold_arrivals(arrivals(model), weights_, model);
  }
  // Returns each photon's phase since the model's epoch, with its whole turns.
  std::vector<double> turns(const TimingModel& model) const;

 private:
  UnitPhotons() = default;

  std::optional<SkyPosition> position_;  // the position that `arrivals_` are for
  std::vector<Mjd> arrivals_;
  std::vector<Vec3> observers_;
  std::vector<double> weights_;
};

// Returns the rising indices of the heaviest photons: enough for this part of Σw², but at most
// `most`. Equal weights are thinned evenly.
std::vector<std::size_t> heaviest(std::span<const double> weights, double part, std::size_t most);

double sum_of_squares(std::span<const double> weights);

}  // namespace spinseek
