#include "app/version/version.h"

#include <fmt/core.h>

#include "app/unit/result.h"

namespace spinseek {

const char* version_number() { return SPINSEEK_VERSION; }

std::string version_text(const std::string& program) {
  return fmt::format(
      "{} {}\nback ends: {}\nformats: work unit {}, result {}, checkpoint {}, scoring {}", program,
      version_number(), SPINSEEK_BACKENDS, kFormat, kFormat, kFormat, kScoringVersion);
}

}  // namespace spinseek
