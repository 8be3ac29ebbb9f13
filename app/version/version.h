// What this build is, for both executables.
#pragma once

#include <string>

namespace spinseek {

const char* version_number();

// What --version prints: that number, the back ends that were built, and the formats' versions.
std::string version_text(const std::string& program);

}  // namespace spinseek
