#include "app/fit/unit_photons.h"

#include "app/fit/solution.h"
#include "app/plan/search_photons.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

Vec3 direction_at(const SkyPosition& position, Mjd time) {
  return sky_axes(at_epoch(position, time)).toward;
}

// Undoes what planning did to make a known orbit circular.
Mjd true_arrival(const Photon& photon, const Orbit& orbit, const Template& circular, Mjd epoch) {
  const Mjd emitted = epoch + to_seconds(emission_time(photon, circular));
  Mjd arrival = epoch + to_seconds(photon.arrival);
  for (int round = 0; round < 3; ++round) arrival = emitted + orbit.delay_seconds(arrival);
  return arrival;
}

}  // namespace

UnitPhotons::UnitPhotons(std::span<const Photon> photons, const SearchInfo& search) {
  const TimingModel known = known_model(search);
  const Mjd epoch = epoch_of(search);
  const SkyAxes axes = sky_axes({search.ra_degrees, search.dec_degrees});
  const Template circular = to_template(middle_of(search.box));
  position_ = known.position;
  for (const Photon& photon : photons) {
    arrivals_.push_back(known.orbit ? true_arrival(photon, *known.orbit, circular, epoch)
                                    : epoch + to_seconds(photon.arrival));
    observers_.push_back(0x1p-21 * (photon.east * axes.east + photon.north * axes.north +
                                    photon.toward * axes.toward));
    weights_.push_back(search.summary.largest_weight * photon.weight / SS_MAX_WEIGHT);
  }
}

std::vector<Mjd> UnitPhotons::arrivals(const TimingModel& model) const {
  std::vector<Mjd> moved = arrivals_;
  if (!position_ || !model.position) return moved;
  for (std::size_t j = 0; j < moved.size(); ++j) {
    moved[j] = moved[j] + dot(observers_[j], direction_at(*model.position, moved[j]) -
                                                 direction_at(*position_, moved[j]));
  }
  return moved;
}

Folded UnitPhotons::fold(const TimingModel& model) const {
  Folded folded;
  folded.weights = weights_;
  for (const Mjd arrival : arrivals(model)) {
    folded.emitted_seconds.push_back(model.emission(arrival) - model.epoch);
    folded.phase_turns.push_back(model.phase_turns(arrival));
  }
  return folded;
}

}  // namespace spinseek
