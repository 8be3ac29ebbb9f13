// The photons of a request: files to read, or a list that is already in memory.
#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "app/photons/photon_arrays.h"
#include "app/photons/read_photons.h"
#include "app/run/observer.h"
#include "base/integers.h"

namespace spinseek {

struct Photons {
  PhotonList list;
  // Of the files that it was read from. Reset it after changing the list, whose own values then
  // name it.
  std::optional<u64> fingerprint{};
  // How it was read. A call for another position reads the files again if that would give other
  // photons, as it does when their weights are fitted.
  std::optional<ReadOptions> read_with{};
};

using PhotonInput = std::variant<ReadOptions, Photons>;

// Finds what is wrong without opening a file.
void check(const ReadOptions& options);

// Reads once, for several calls.
Photons read(const ReadOptions& options, Observer& observer);

// Arrays, by the rules for a text list. `options.position`, if any, is where they come from.
Photons read(const PhotonArrays& arrays, const ReadOptions& options, Observer& observer);

// Null unless the photons are, or were, in files.
const ReadOptions* files_behind(const PhotonInput& input);

// Every file that reading may open: the photons, the spacecraft files, the catalogue, each "@NAME"
// list, and the files that it names. The par file goes with them.
std::vector<std::filesystem::path> input_files(const PhotonInput& input,
                                               const std::optional<std::filesystem::path>& par);

// Files are read for the source at `position`, if there is one. Throws InputError.
PhotonList load_photons(const PhotonInput& input, const std::optional<SkyPosition>& position);

// For a search's id.
u64 photon_fingerprint(const PhotonInput& input);

}  // namespace spinseek
