#include "app/version/version.h"

#include <fmt/core.h>

#include "app/formats/checkpoint.h"
#include "app/formats/result.h"

namespace spinseek {

const char* version_number() { return SPINSEEK_VERSION; }

std::string version_text(const std::string& program) {
  return fmt::format(
      "{} {}\nback ends: {}\nformats: work unit {}, result {}, checkpoint {}, scoring {}", program,
      version_number(), SPINSEEK_BACKENDS, kWorkUnitFormat, kResultFormat, kCheckpointFormat,
      kScoringVersion);
}

}  // namespace spinseek
