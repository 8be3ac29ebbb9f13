// What a report says of where its photons came from.
#pragma once

#include "app/report/report.h"
#include "app/request/photon_input.h"

namespace spinseek {

inline Provenance provenance_of(const PhotonInput& input, const PhotonOrigin& origin,
                                const std::string& command) {
  const auto* options = files_behind(input);
  return {options != nullptr ? options->files : std::vector{origin.name}, origin.weighting,
          origin.timing, command};
}

}  // namespace spinseek
