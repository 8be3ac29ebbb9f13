// Choosing the window and the photon cut for scoring version 1.
#pragma once

#include <optional>

#include "app/plan/request.h"
#include "app/plan/search_photons.h"

namespace spinseek {

// Both scoring versions go by these. Version 1's default window follows from them, so they stay.
inline constexpr double kDefaultCoreSeconds = 20;
inline constexpr double kLongestNeededWindow = 0x1p20;  // times the comb's width
// A typical pulsar has this much of its photons in one harmonic.
inline constexpr double kTypicalAmplitude = 0.4;
// The peak at zero frequency has sidelobes, which are faint only this many cells from it.
inline constexpr double kFewestTurns = 1000;

// What the user fixed of it.
struct DepthLimits {
  std::optional<double> window_seconds;
  std::optional<std::size_t> max_photons;
  std::optional<u64> max_pairs;
  // These matter only to scoring version 2.
  std::optional<double> mismatch{};
  std::optional<double> comb_width{};
  std::optional<double> entry{};
  std::optional<double> band_fraction{};
};

// From the photons and the box alone, so the same on every machine. It is the most sensitive that
// takes one CPU core some seconds, but no shorter than a typical pulsar in these photons needs.
Depth default_depth(const SearchPhotons& source, const SearchRequest& request,
                    const DepthLimits& limits);

// Below its window, not even a fully pulsed source would stand out.
Depth shallowest_depth(const SearchPhotons& source, const SearchRequest& request,
                       const DepthLimits& limits);

// The most sensitive that takes at most so long. Throws InputError if none does.
Depth depth_within(const SearchPhotons& source, const SearchRequest& request,
                   const DepthLimits& limits, const DeviceSpeed& speed, double seconds);

}  // namespace spinseek
