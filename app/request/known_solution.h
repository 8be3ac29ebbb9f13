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

// The files behind the photons, and the par file if there is one.
std::vector<std::filesystem::path> input_files(const PhotonInput& photons, const ParInput& par);

}  // namespace spinseek
