#include "app/photons/photon_arrays.h"

#include <bit>

#include "app/photons/events.h"
#include "base/error.h"

namespace spinseek {
namespace {

Mjd array_date(double whole, double fraction, const std::optional<Mjd>& origin, std::uint32_t row) {
  if (origin) return *origin + whole + fraction;
  if (!(whole > kFirstEphemerisDay && whole < kLastEphemerisDay)) {
    throw InputError("row {} is {}, not an MJD from 1900 to 2100; for seconds, give `seconds_from`",
                     row, whole + fraction);
  }
  return mjd_from_days(whole) + fraction * kSecondsPerDay;
}

EventFile array_events(const PhotonArrays& arrays, const ReadOptions& options) {
  EventFile file;
  file.frame = options.text.frame;
  file.centre = options.position;
  file.rows = arrays.whole.size();
  if (!arrays.weights.empty()) file.weight_columns = {"weights"};
  for (std::uint32_t row = 0; row < file.rows; ++row) {
    const double whole = arrays.whole[row];
    if (std::isnan(whole)) continue;
    Event event{.time = array_date(whole, arrays.fraction[row], options.text.seconds_from, row),
                .row = row};
    check_date(event.time, row);
    if (!arrays.weights.empty()) {
      event.weight = static_cast<float>(arrays.weights[row]);
      if (std::isinf(event.weight)) throw InputError("row {} has an infinite weight", row);
      event.mark = std::bit_cast<std::uint32_t>(event.weight);
    }
    file.events.push_back(event);
  }
  return file;
}

}  // namespace

PhotonList read_arrays(const PhotonArrays& arrays, const ReadOptions& options) {
  const std::size_t count = arrays.whole.size();
  if (arrays.fraction.size() != count ||
      (!arrays.weights.empty() && arrays.weights.size() != count)) {
    throw InputError("`weights`: there are {}, for {} times", arrays.weights.size(), count);
  }
  if (count > kMaxEvents) throw InputError("`times`: over the limit of {} photons", kMaxEvents);
  const std::string name = "arrays";
  return read_photons(name, with_file_name(name, [&] { return array_events(arrays, options); }),
                      options);
}

std::vector<Mjd> times_in_frame(const PhotonList& list) {
  if (list.frame == TimeFrame::barycentre)
    return barycentre(list, list.corrected_for.value_or(SkyPosition{}));
  std::vector<Mjd> times;
  times.reserve(list.photons.size());
  for (const ObservedPhoton& photon : list.photons) {
    // TDB - TT changes so slowly that it can be taken at the TDB date.
    const Mjd tdb = photon.detection.time;
    const Vec3 from_geocentre = photon.detection.observer - detect(tdb).observer;
    times.push_back(tdb - (detect(tdb, from_geocentre).time - tdb));
  }
  return times;
}

}  // namespace spinseek
