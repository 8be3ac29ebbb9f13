// Files of a pulse's shape, as PRESTO's pygaussfit.py and PINT write them. docs/how-to/time.md has
// the formats.
#pragma once

#include <string>
#include <string_view>

#include "app/fit/pulse_template.h"

namespace spinseek {

// Writes Gaussian peaks, within the bounds that PINT sets on them.
std::string format_template(const PulseTemplate& pulse);
// Throws InputError.
std::vector<PulsePeak> parse_template(std::string_view text);

}  // namespace spinseek
