// Cuts on events. An InputError from here does not name the file.
#pragma once

#include <string>

#include "app/photons/events.h"

namespace spinseek {

double offset_degrees(const Event& event, Vec3 source);

// Both throw InputError unless the file has what a flag needs.
void require(bool condition, std::string_view flag, std::string_view need);
Vec3 source_direction(const EventFile& file, const std::optional<SkyPosition>& source,
                      std::string_view flag);

// Applies every cut but `good_times`, which needs the spacecraft's files.
void apply_cuts(EventFile& file, const PhotonCuts& cuts, const std::optional<SkyPosition>& source);

// A fit of the weights must see the source's surroundings, and the photons of low weight. So it
// comes between two sets of cuts.
PhotonCuts cuts_before_fit(PhotonCuts cuts);
void apply_cuts_after_fit(std::vector<Event>& events, const PhotonCuts& cuts,
                          const SkyPosition& source);

}  // namespace spinseek
