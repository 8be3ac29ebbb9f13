#include "app/plan/search_photons.h"

#include <algorithm>
#include <cmath>

#include "app/photons/pair_budget.h"
#include "app/statistics/find_structure.h"
#include "app/statistics/significance.h"
#include "app/timing/par_file.h"
#include "app/timing/unsteady_terms.h"
#include "base/error.h"
#include "base/log.h"
#include "kernels/backend/units.h"
#include "kernels/backend/workload.h"

namespace spinseek {
namespace {

constexpr double kFarthestSeconds = 50 * kSecondsPerYear;

i32 to_observer_units(double light_seconds) {
  return static_cast<i32>(std::lround(light_seconds * 0x1p21));
}

Ticks ticks_between(Mjd earlier, Mjd later) {
  return to_ticks((later.day - earlier.day) * kSecondsPerDay) +
         to_ticks(later.seconds - earlier.seconds);
}

std::vector<Photon> sorted(std::vector<Photon> photons) {
  std::stable_sort(photons.begin(), photons.end(), arrives_earlier);
  return photons;
}

PhotonList at_most_follow_up_limit(const PhotonList& list) {
  if (list.photons.size() <= SS_MAX_FOLLOW_PHOTONS) return list;
  BestPhotons best = keep_best(list, list.last() - list.first(), UINT64_MAX, SS_MAX_FOLLOW_PHOTONS);
  log::info("using the best {} of {} photons, which give {:.0f}% of a pulsar's S",
            best.list.photons.size(), list.photons.size(), 100 * best.sensitivity());
  return std::move(best.list);
}

}  // namespace

SearchInfo search_about(const TimingModel& known, Mjd epoch) {
  const SkyPosition centre = at_epoch(known.position.value_or(SkyPosition{}), epoch);
  SearchInfo search;
  search.epoch_mjd = epoch.day;
  search.epoch_in_day = to_ticks(epoch.seconds);
  search.ra_degrees = centre.ra_degrees;
  search.dec_degrees = centre.dec_degrees;
  if (known.position || known.orbit || !known.spin.empty()) {
    search.summary.known_par = known.source ? format_portable_par(known) : format_par(known);
  }
  return search;
}

Mjd epoch_of(const SearchInfo& search) {
  return Mjd{search.epoch_mjd, 0} + to_seconds(search.epoch_in_day);
}

std::vector<double> arrival_seconds(const std::vector<Photon>& photons) {
  std::vector<double> seconds(photons.size());
  std::ranges::transform(photons, seconds.begin(), to_seconds, &Photon::arrival);
  return seconds;
}

double share_among(const std::vector<double>& times, const std::vector<double>& others,
                   double tolerance) {
  const auto has_match = [&](double time) {
    const auto next = std::ranges::lower_bound(others, time - tolerance);
    return next != others.end() && *next <= time + tolerance;
  };
  return static_cast<double>(std::ranges::count_if(times, has_match)) /
         static_cast<double>(times.size());
}

SearchPhotons::SearchPhotons(SearchInfo search, std::vector<Photon> photons)
    : search_(std::move(search)),
      as_listed_(photons),
      by_arrival_(std::move(photons)),
      structure_(search_.summary.structure) {
  for (const Photon& photon : as_listed_) {
    list_.photons.push_back({{epoch_of(search_) + to_seconds(photon.arrival), {}},
                             static_cast<float>(photon.weight) / SS_MAX_WEIGHT,
                             static_cast<u32>(list_.photons.size())});
  }
}

SearchPhotons::SearchPhotons(const PhotonList& list, const TimingModel& known, Mjd epoch)
    : search_(search_about(known, epoch)), list_(at_most_follow_up_limit(list)) {
  const double reach = std::max(epoch - list_.first(), list_.last() - epoch);
  if (reach > kFarthestSeconds) {
    throw InputError("`epoch`: MJD {} is over 50 years from some photons, which start at MJD {}",
                     format_mjd(epoch), list_.first().day);
  }
  const std::vector<double> weights = weights_of(list_);
  const double largest_weight = *std::max_element(weights.begin(), weights.end());
  if (largest_weight <= 0) throw InputError("{}: every photon's weight is 0", list_.name);

  const SkyAxes axes = sky_axes({search_.ra_degrees, search_.dec_degrees});
  const std::vector<Mjd> arrivals = barycentre(list_, known.position.value_or(SkyPosition{}));
  Parameters circular{};
  if (known.orbit) {
    BankOrbit{known.orbit->period_days(), known.orbit->a1_light_seconds,
              known.orbit->ascending_node()}
        .put(circular, epoch);
  }
  const Template orbit = to_template(circular);
  const auto list_under = [&](const TimingModel& model) {
    as_listed_.clear();
    for (std::size_t j = 0; j < arrivals.size(); ++j) {
      const Ticks emitted = ticks_between(epoch, steady_emission(model, arrivals[j]));
      const Vec3 observer = list_.photons[j].detection.observer;
      as_listed_.push_back(
          {emitted + orbit_delay(orbit, emitted), to_observer_units(dot(observer, axes.east)),
           to_observer_units(dot(observer, axes.north)),
           to_observer_units(dot(observer, axes.toward)),
           static_cast<u32>(std::lround(weights[j] / largest_weight * SS_MAX_WEIGHT))});
    }
    by_arrival_ = sorted(as_listed_);
  };
  list_under(without_unsteady_terms(known));
  structure_ = find_structure(list_, by_arrival_);
  if (!unsteady_terms(known).empty()) list_under(known);

  search_.summary.photons = static_cast<u32>(by_arrival_.size());
  search_.summary.largest_weight = largest_weight;
  search_.summary.reach_seconds = reach;
  search_.summary.noise_tail = noise_tail(weights);
}

double SearchPhotons::span_seconds() const {
  return to_seconds(by_arrival_.back().arrival) - to_seconds(by_arrival_.front().arrival);
}

const PhotonSweeps& SearchPhotons::sweeps(std::size_t max_photons) const {
  const std::size_t count = std::min(max_photons, by_arrival_.size());
  const std::lock_guard lock(sweeps_->mutex);
  auto& known = sweeps_->by_count;
  if (const auto made = known.find(count); made != known.end()) return made->second;
  std::vector<Photon> best =
      count < by_arrival_.size() ? split(span_seconds(), count, UINT64_MAX).screened : by_arrival_;
  return known.try_emplace(count, std::move(best), search_.summary.largest_weight).first->second;
}

PhotonSplit SearchPhotons::split(double window_seconds, std::size_t max_photons,
                                 u64 max_pairs) const {
  const BestPhotons best = keep_best(list_, window_seconds, max_pairs, max_photons);
  PhotonSplit split;
  auto kept = best.list.photons.begin();
  for (std::size_t j = 0; j < as_listed_.size(); ++j) {
    const bool is_kept = kept != best.list.photons.end() && kept->row == list_.photons[j].row;
    (is_kept ? split.screened : split.faint).push_back(as_listed_[j]);
    if (is_kept) ++kept;
  }
  return {sorted(std::move(split.screened)), sorted(std::move(split.faint))};
}

}  // namespace spinseek
