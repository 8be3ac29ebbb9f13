// Finds a catalogue's source by a name as people type it.
#pragma once

#include <span>
#include <string_view>

#include "app/photons/catalogue.h"

namespace spinseek {

// Case, spaces and the kind of dash do not count, and a prefix such as 4FGL or PSR may be left out.
// A source's own name comes before the other names of any. Throws InputError unless exactly one
// source fits, and then suggests the nearest.
NamedSource find_source(std::span<const NamedSource> catalogue, std::string_view typed);

}  // namespace spinseek
