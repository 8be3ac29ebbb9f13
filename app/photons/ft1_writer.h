#pragma once

#include <filesystem>
#include <span>

#include "app/photons/events.h"

namespace spinseek {

// Writes TIME, ENERGY, RA, DEC and WEIGHT for events in time order, at least one. The same events
// give the same bytes. Throws MachineError.
void write_geocentred_ft1(std::span<const Event> events, const SkyPosition& source,
                          const std::filesystem::path& path);

}  // namespace spinseek
