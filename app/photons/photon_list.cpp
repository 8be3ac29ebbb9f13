#include "app/photons/photon_list.h"

#include <algorithm>

#include "base/error.h"
#include "base/log.h"

namespace spinseek {

const char* frame_name(TimeFrame frame) {
  return frame == TimeFrame::spacecraft  ? "spacecraft"
         : frame == TimeFrame::geocentre ? "geocentre"
                                         : "barycentre";
}

std::vector<Mjd> barycentre(const PhotonList& list, const SkyPosition& position) {
  const Barycentring barycentring(position);
  std::vector<Mjd> arrivals;
  arrivals.reserve(list.photons.size());
  for (const ObservedPhoton& photon : list.photons) {
    arrivals.push_back(list.needs_position() ? barycentring.arrival(photon.detection)
                                             : photon.detection.time);
  }
  return arrivals;
}

std::vector<double> weights_of(const PhotonList& list) {
  std::vector<double> weights;
  weights.reserve(list.photons.size());
  for (const ObservedPhoton& photon : list.photons) weights.push_back(photon.weight);
  return weights;
}

void check_in_field(const PhotonOrigin& list, const SkyPosition& position) {
  constexpr double kMarginDegrees = 1;
  if (!list.field) return;
  const auto& [middle, radius] = *list.field;
  const double degrees = separation_degrees(middle, position);
  if (degrees <= radius + kMarginDegrees) return;
  const bool is_in_hours =
      separation_degrees(middle, {15 * position.ra_degrees, position.dec_degrees}) <= radius;
  throw InputError(
      "{}: it has no photons at RA {:.4f}, Dec {:.4f}; they lie within {:.1f} degrees of RA "
      "{:.2f}, "
      "Dec {:.2f}, which is {:.0f} degrees away{}",
      list.name, position.ra_degrees, position.dec_degrees, radius, middle.ra_degrees,
      middle.dec_degrees, degrees, is_in_hours ? "; give the RA in degrees, or as hh:mm:ss" : "");
}

void warn_if_outside_span(const PhotonList& list, const TimingModel& model) {
  const Mjd start = model.start.value_or(list.first());
  const Mjd finish = model.finish.value_or(list.last());
  const auto outside = std::ranges::count_if(list.photons, [&](const ObservedPhoton& photon) {
    return photon.detection.time < start || photon.detection.time > finish;
  });
  if (outside == 0) return;
  log::warning(
      "{}: {} of {} photons are outside the par file's START to FINISH, by up to {:.1f} days, so "
      "their phases may be wrong; `time` {:.3f}:{:.3f} leaves them out",
      list.name, outside, list.photons.size(),
      std::max(start - list.first(), list.last() - finish) / kSecondsPerDay, start.days(),
      finish.days());
}

Folded fold(const PhotonList& list, const TimingModel& model) {
  std::optional<SkyPosition> position = model.position;
  if (!position) position = list.frame == TimeFrame::barycentre ? list.corrected_for : list.centre;
  if (!position && list.needs_position()) {
    throw InputError("{}: neither it nor the par file gives the source's position", list.name);
  }
  warn_if_outside_span(list, model);
  Folded folded =
      fold_arrivals(barycentre(list, position.value_or(SkyPosition{})), weights_of(list), model);
  folded.energies_mev = energies_of(list);
  return folded;
}

std::vector<float> energies_of(const PhotonList& list) {
  std::vector<float> energies(list.photons.size());
  std::ranges::transform(list.photons, energies.begin(), &ObservedPhoton::energy_mev);
  return energies;
}

Folded fold_arrivals(const std::vector<Mjd>& arrivals, std::vector<double> weights,
                     const TimingModel& model) {
  const double zero = model.zero_phase_arrival
                          ? model.turns_at_emission(model.emission(*model.zero_phase_arrival))
                          : 0;
  Folded folded{{}, {}, std::move(weights)};
  folded.emitted_seconds.reserve(arrivals.size());
  folded.phase_turns.reserve(arrivals.size());
  for (const Mjd arrival : arrivals) {
    const Mjd emitted = model.emission(arrival);
    folded.emitted_seconds.push_back(emitted - model.epoch);
    folded.phase_turns.push_back(fraction_of_turn(model.turns_at_emission(emitted) - zero));
  }
  return folded;
}

}  // namespace spinseek
