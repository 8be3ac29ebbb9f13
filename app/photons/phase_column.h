// A copy of an event file with each photon's phase.
#pragma once

#include <string>
#include <vector>

namespace spinseek {

// The bytes of the file, unpacked, with a PULSE_PHASE column in place of any that it had. Rows
// beyond `phases` get NaN. Throws InputError, which does not name the file.
std::string with_phase_column(const std::string& path, std::vector<double> phases);

}  // namespace spinseek
