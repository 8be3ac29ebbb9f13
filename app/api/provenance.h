// What a report says of where its photons came from.
#pragma once

#include "app/api/photon_input.h"
#include "app/report/report.h"

namespace spinseek::api {

inline Provenance provenance_of(const PhotonInput& input, const PhotonOrigin& origin,
                                const std::string& command) {
  const auto* options = files_behind(input);
  return {options != nullptr ? options->files : std::vector{origin.name}, origin.weighting,
          origin.timing, command};
}

}  // namespace spinseek::api
