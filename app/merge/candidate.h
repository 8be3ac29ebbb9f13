// What a merge finds.
#pragma once

#include <optional>
#include <vector>

#include "app/merge/duplicates.h"

namespace spinseek {

// One pulsar, or one peak of noise, with all its duplicates.
struct Candidate {
  Parameters spin{};
  Signal signal;            // its best cell in the screen
  std::optional<double> h;  // if it was followed to the end
  double log10_false_alarm = 0;
  bool significant = false;
  u32 unit = 0;  // that gave `spin`
  // The others that hold it, in order. If it is significant, it is so in each.
  std::vector<u32> other_units{};
  // 0 if `spin` alone holds its phase over all the data. Otherwise `spin` and `wander`
  // together hold it, to a part of a turn, over stretches of this length. A fit must start from
  // both.
  double coherence_seconds = 0;
  Wander wander{};
  double power = 0;  // that its strongest harmonic would then have if it were coherent
  // It is a binary whose stretches are stronger than noise gives, if not by enough to prove it.
  bool is_beyond_noise = false;
  bool has_close_twins = false;  // significant ones, as an orbit that was not searched makes
  // Its unit has so many peaks above noise that a faint pulsar there would not have been followed.
  bool is_in_crowd = false;

  bool is_semicoherent() const { return coherence_seconds > 0; }
  // Its H; or, if it is semicoherent, the least H that a solution that held its phase would have.
  double standing() const;
  std::vector<u32> units() const;
  // Takes the spin and the H of a better solution.
  void take_fit(double f0, double f1, double fitted_h);
  // Sets its false-alarm probability from its H, as for a solution that holds its phase throughout.
  void judge_by_h(const SearchSummary& search);
};

// A result's solutions, and its best peaks that were not followed.
std::vector<Candidate> candidates_of(const Result& result);

// Whether its S is far above noise, and above what the photons' own time structure explains.
bool stands_out(const Candidate& candidate, const SearchSummary& search);

// Whether it is worth refining, though it is not significant: noise seldom gives the S that it
// reached at a longer window, or its S in the screen is over this share of what noise seldom gives.
bool is_promising(const Candidate& candidate, const SearchSummary& search, double share = 1);
// The significant ones come first, by H. Those that were promising at a longer window follow, and
// then the others, each by S. Ties go to the earlier unit.
void rank(std::vector<Candidate>& candidates);

// Ranked. Each takes its duplicates out of the list, and the best cell of any of them as its own.
std::vector<Candidate> leaders_of(std::vector<Candidate> all, const SearchSummary& search);

}  // namespace spinseek
