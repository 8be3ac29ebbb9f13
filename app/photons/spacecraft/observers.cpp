#include "app/photons/spacecraft/observers.h"

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr double kLowOrbitMicroseconds = 23'000;
// Beyond this, not knowing the spacecraft's place costs over 3 µs.
constexpr double kFarArcseconds = 30;

template <class Detect>
void fill(std::span<const Event> events, PhotonList& list, Detect detection_of) {
  std::set<int> days;
  for (const Event& event : events) days.insert(days.end(), event.time.day);
  expect_detections(days);
  list.photons.reserve(events.size());
  for (const Event& event : events)
    list.photons.push_back({detection_of(event), event.weight, event.row, event.energy_mev});
}

Detection detect_in_orbit(const Event& event, Vec3 metres) {
  return detect(event.time, 1 / kMetresPerLightSecond * metres);
}

std::string describe(const SkyPosition& position) {
  return fmt::format("RA {:.6f}, Dec {:.6f}", position.ra_degrees, position.dec_degrees);
}

}  // namespace

void warn_if_far(const PhotonList& list, const SkyPosition& source) {
  const std::optional<SkyPosition> origin = list.corrected_for ? list.corrected_for : list.centre;
  if (!origin) return;
  const double degrees = separation_degrees(source, *origin);
  if (degrees * 3600 <= kFarArcseconds) return;
  if (list.corrected_for) {
    log::warning(
        "{}: its times were corrected to the {} for the position {}, {:.0f} arcsec from this one; "
        "that leaves errors of up to {:.0f} µs, which the raw file would not have",
        list.name, frame_name(list.frame), describe(*origin), degrees * 3600,
        2 * std::sin(degrees * kRadiansPerDegree / 2) * kLowOrbitMicroseconds);
  } else if (list.frame == TimeFrame::barycentre) {
    log::warning(
        "{}: it does not say which position it was barycentred for, and its centre is {:.0f} "
        "arcsec from this one; each arcsec between the two costs up to 2.4 ms",
        list.name, degrees * 3600);
  }
}

void locate_corrected(std::span<const Event> events, const std::optional<SkyPosition>& source,
                      PhotonList& list) {
  if (source) warn_if_far(list, *source);
  if (list.frame == TimeFrame::geocentre) {
    list.timing = "geocentred times";
    fill(events, list, [](const Event& event) { return detect(event.time); });
  } else if (list.corrected_for) {
    list.timing = "times barycentred for " + describe(*list.corrected_for);
    const double arcseconds = source ? 3600 * separation_degrees(*source, *list.corrected_for) : 0;
    if (arcseconds >= 0.001) list.timing += fmt::format(", and moved by {:.3f} arcsec", arcseconds);
  } else {
    list.timing = "times taken as barycentred for the source";
    list.corrected_for = source ? source : list.centre;
  }
  if (list.frame != TimeFrame::barycentre) return;
  if (list.corrected_for) {
    list.corrected_for->ephemeris =
        list.ephemeris.value_or(source.value_or(*list.corrected_for).ephemeris);
    const Barycentring barycentring(*list.corrected_for);
    fill(events, list, [&](const Event& event) { return barycentring.undo(event.time); });
  } else {
    fill(events, list, [](const Event& event) { return Detection{event.time, {}, {}}; });
  }
}

void locate_by_track(std::span<const Event> events, SpacecraftFiles files, PhotonList& list) {
  const std::string& name = files.name;
  const SpacecraftTrack track =
      with_file_name(name, [&] { return SpacecraftTrack(std::move(files.samples)); });
  std::size_t in_gaps = 0;
  fill(events, list, [&](const Event& event) {
    try {
      const SpacecraftTrack::Place place = track.at(event.time);
      in_gaps += place.in_gap ? 1 : 0;
      return detect_in_orbit(event, place.metres);
    } catch (const InputError& error) {
      throw InputError("{}: row {} at {} ({}); give one that covers it, or cut with `time`",
                       list.name, event.row, error.what(), name);
    }
  });
  if (in_gaps > 0) {
    log::warning("{}: for {} in its gaps, the time may be out by up to 60 µs", name,
                 counted(in_gaps, "photon"));
  }
  list.timing = "spacecraft times, with positions from " + name;
}

void locate_by_zenith(std::span<const Event> events, ZenithTrack& track, PhotonList& list) {
  std::size_t guessed = 0;
  fill(events, list, [&](const Event& event) {
    const ZenithTrack::Place place = track.place(event);
    guessed += place.is_guessed ? 1 : 0;
    return detect_in_orbit(event, place.metres);
  });
  list.timing =
      "spacecraft times, with positions by the zenith method (no `spacecraft` file), accurate to "
      "about 25 µs rms and 60 µs at worst";
  if (guessed > 0) {
    log::warning(
        "{}: around {} there are too few to fit Fermi's orbit, so its height is guessed, and each "
        "km costs up to 3 µs; give the FT2 file with `spacecraft`",
        list.name, counted(guessed, "photon"));
  }
}

void locate_roughly(std::span<const Event> events, PhotonList& list) {
  fill(events, list, [](const Event& event) { return detect(event.time); });
  list.timing = "spacecraft times taken as geocentred, which is up to 23 ms out in a low orbit";
}

}  // namespace spinseek
