// Chooses how a card screens a workload, by timing the ways that it could.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include "kernels/gpu/screen.h"
#include "kernels/gpu/variant.h"

namespace spinseek::gpu {

class VariantTimer {
 public:
  virtual ~VariantTimer() = default;

  // Takes the variant's buffers, in place of the last one's. False if they do not fit.
  virtual bool prepare(Variant variant) = 0;

  // The seconds that one of the first `trials` takes, in launches of at most so many.
  virtual double pace(u64 trials, double launch_trials) = 0;
};

struct RaceTerms {
  u32 cells = 0;                // of a trial
  double trial_work = 0;        // the same, with its pairs counted in
  u64 most_trials = 0;          // that the timer can run
  bool cheap_launches = false;  // whether the host pays nothing for each
};

// The work of one run, which streams through more memory than any card's cache.
inline constexpr double kRaceWork = 0x1p30;

// Tries each variant with long launches, and with some whose arrays may stay in the card's cache.
// The first variant and long launches win near ties. Nothing, if a variant did not fit.
std::optional<Tactic> run_race(VariantTimer& timer, std::span<const Variant> variants,
                               const RaceTerms& terms);

// Races the promising variants on the workload itself, for some milliseconds each and with the room
// that the task will have. It does not if the cache knows the winner for this card and shape, if
// the workload is too short to repay it, or if the card has lately been reset.
Tactic fastest_tactic(const Allowance& allowance, const Workload& workload, const Pairing& pairing,
                      Room room, const std::filesystem::path& cache_folder);

}  // namespace spinseek::gpu
