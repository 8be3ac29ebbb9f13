// The end of a search or a merge: its files, its table and its verdict.
#pragma once

#include <filesystem>
#include <span>

#include "app/merge/merger.h"

namespace spinseek {

// `photons` are a unit's. Without any, there is no last fit and the page has no plots.
void publish(const Findings& findings, std::span<const Photon> photons,
             const std::filesystem::path& folder, bool print_json);

}  // namespace spinseek
