#include "app/fit/unit_photons.h"

#include <algorithm>
#include <numeric>

#include "app/fit/solution.h"
#include "app/plan/search_photons.h"
#include "app/timing/unsteady_terms.h"
#include "base/parallel.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

auto path_of(const SkyPosition& position) {
  return
      [toward = sky_axes(position).toward, motion = motion_per_second(position),
       epoch = position.epoch](Mjd time) { return normalised(toward + (time - epoch) * motion); };
}

// Undoes what planning did to make a known orbit circular, and a known spin steady.
Mjd true_arrival(const Photon& photon, const TimingModel& known, const Template& circular,
                 Mjd epoch) {
  Mjd arrival = epoch + to_seconds(photon.arrival);
  if (!known.orbit) return unsteady_emission(known, arrival);
  const Mjd emitted = unsteady_emission(known, epoch + to_seconds(emission_time(photon, circular)));
  for (int round = 0; round < 3; ++round) arrival = emitted + known.orbit->delay_seconds(arrival);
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
    arrivals_.push_back(true_arrival(photon, known, circular, epoch));
    observers_.push_back(0x1p-21 * (photon.east * axes.east + photon.north * axes.north +
                                    photon.toward * axes.toward));
    weights_.push_back(search.summary.largest_weight * photon.weight / SS_MAX_WEIGHT);
  }
}

UnitPhotons::UnitPhotons(const PhotonList& list, const std::optional<SkyPosition>& position)
    : position_(list.needs_position() ? position : std::nullopt),
      arrivals_(barycentre(list, position.value_or(SkyPosition{}))),
      weights_(weights_of(list)) {
  for (const ObservedPhoton& photon : list.photons) observers_.push_back(photon.detection.observer);
}

UnitPhotons UnitPhotons::only(std::span<const std::size_t> indices) const {
  UnitPhotons some;
  some.position_ = position_;
  for (const std::size_t j : indices) {
    some.arrivals_.push_back(arrivals_[j]);
    some.observers_.push_back(observers_[j]);
    some.weights_.push_back(weights_[j]);
  }
  return some;
}

std::vector<Mjd> UnitPhotons::arrivals(const TimingModel& model) const {
  std::vector<Mjd> moved = arrivals_;
  if (!position_ || !model.position) return moved;
  const auto wanted = path_of(*model.position);
  const auto used = path_of(*position_);
  for (std::size_t j = 0; j < moved.size(); ++j) {
    moved[j] = moved[j] + dot(observers_[j], wanted(moved[j]) - used(moved[j]));
  }
  return moved;
}

std::vector<double> UnitPhotons::turns(const TimingModel& model) const {
  constexpr std::size_t kWorthAThread = 4096;
  const std::vector<Mjd> arrived = arrivals(model);
  std::vector<double> all(arrived.size());
  const std::size_t parts = all.size() / kWorthAThread + 1;
  parallel_for(parts, [&](std::size_t part) {
    for (std::size_t j = part * all.size() / parts; j < (part + 1) * all.size() / parts; ++j)
      all[j] = model.turns_at_emission(model.emission(arrived[j]));
  });
  return all;
}

std::vector<std::size_t> heaviest(std::span<const double> weights, double part, std::size_t most) {
  std::vector<std::size_t> indices(weights.size());
  std::iota(indices.begin(), indices.end(), 0);
  constexpr std::uint32_t kGoldenRatio = 0x9E3779B9;
  std::ranges::sort(indices, {}, [&](std::size_t j) {
    return std::pair(-weights[j], static_cast<std::uint32_t>(j * kGoldenRatio));
  });
  double wanted = part * sum_of_squares(weights);
  std::size_t count = 0;
  for (; count < std::min(most, indices.size()) && wanted > 0; ++count) {
    wanted -= weights[indices[count]] * weights[indices[count]];
  }
  indices.resize(count);
  std::ranges::sort(indices);
  return indices;
}

double sum_of_squares(std::span<const double> weights) {
  return std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
}

}  // namespace spinseek
