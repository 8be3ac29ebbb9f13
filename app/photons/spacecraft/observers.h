// Puts each event at its observer's place in the solar system.
#pragma once

#include <span>

#include "app/photons/events.h"
#include "app/photons/spacecraft/spacecraft.h"
#include "app/photons/spacecraft/zenith_method.h"

namespace spinseek {

// Warns if the times were corrected for a position so far from the source's that it matters.
void warn_if_far(const PhotonList& list, const SkyPosition& source);

// Each of these fills `list.photons` from events in time order, and says how in `list.timing`.
// They log their warnings, and throw InputError.

// This takes geocentred or barycentred events, with the header's position in `list.corrected_for`.
void locate_corrected(std::span<const Event> events, const std::optional<SkyPosition>& source,
                      PhotonList& list);
void locate_by_track(std::span<const Event> events, SpacecraftFiles files, PhotonList& list);
void locate_by_zenith(std::span<const Event> events, ZenithTrack& track, PhotonList& list);
// This puts the spacecraft at the Earth's centre.
void locate_roughly(std::span<const Event> events, PhotonList& list);

}  // namespace spinseek
