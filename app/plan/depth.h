// The settings that trade a search's time for its sensitivity. The planner chooses any that the
// user leaves out.
#pragma once

#include <optional>
#include <type_traits>

#include "base/integers.h"

namespace spinseek {

// Each member has the name of its flag, and of its key in plan.json.
template <template <class> class Setting>
struct DepthSettings {
  Setting<double> window{};  // the coherence time T, in seconds
  // Photons pair only within this part of an orbit of a whole number of orbits. 1 means no comb.
  Setting<double> comb{};
  Setting<double> cascade{};        // the S at which a cell enters the cascade, or 0 for none
  Setting<u64> max_pairs{};         // The heaviest pairs are kept.
  Setting<double> mismatch{};       // the most of S that is lost between grid points
  Setting<double> oversample{};     // the cells in each 1/T of frequency
  Setting<double> band_fraction{};  // of a transform's cells, since those near its edges are weak
  Setting<u32> taps{};              // the lag bins that share each pair
  Setting<u32> eras{};              // the overlapping parts of the span that are screened alone
  Setting<u64> transform_size{};    // in cells, or 0 for the cheapest
};

using Depth = DepthSettings<std::type_identity_t>;
using GivenDepth = DepthSettings<std::optional>;

// What a setting is if neither the user nor a budget chooses it. Injections chose these.
inline constexpr Depth kPlainDepth{0, 1, 0, 10'000'000, 0.7, 1.5, 0.8, 1, 1, 0};

// Calls visit(name, settings...) for each setting, with its value in each of the depths.
template <class Visit, class... Depths>
void for_each_setting(Visit visit, Depths&&... depths) {
  visit("window", depths.window...);
  visit("comb", depths.comb...);
  visit("cascade", depths.cascade...);
  visit("max_pairs", depths.max_pairs...);
  visit("mismatch", depths.mismatch...);
  visit("oversample", depths.oversample...);
  visit("band_fraction", depths.band_fraction...);
  visit("taps", depths.taps...);
  visit("eras", depths.eras...);
  visit("transform_size", depths.transform_size...);
}

// The depth, with each setting that is given in place of its own.
Depth with_given(Depth depth, const GivenDepth& given);

// Throws InputError, naming the setting, if one is out of its range.
void check_depth(const GivenDepth& given);

}  // namespace spinseek
