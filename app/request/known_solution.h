// What the calls that start from a par file share.
#pragma once

#include <filesystem>
#include <variant>
#include <vector>

#include "app/request/photon_input.h"

namespace spinseek {

using ParInput = std::variant<std::filesystem::path, TimingModel>;

// Throws InputError if it has no spin.
TimingModel load_solution(const ParInput& par);

// Throws InputError unless the file can be written, and is none of these inputs.
void check_output(const std::filesystem::path& output, const PhotonInput& photons,
                  const ParInput& par);

}  // namespace spinseek
