// Checks all that the screen has claimed of some trials, by rescoring the shortlist. The cells
// behind the bounds go first, and their exact scores then rule most others out.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "app/screen/passed_list.h"

namespace spinseek {

class Audit {
 public:
  // Takes the shortlist's cells. Canonical scores go into `list`, and raise the shortlist's bounds.
  // The waiting cells that passed the cascade get their scores too.
  Audit(const Workload& workload, const Pairing& pairing, Shortlist& shortlist,
        Toplist<RankedCell>& list, PassedList& passed_cells, u64 end);

  // It settles the trials before this one.
  u64 end() const { return end_; }

  bool has_cells_to_send() const { return sent_ < cells_.size(); }
  // Returns from 1 to `most` cells, all of one band.
  std::vector<WaitingCell> next_cells(std::size_t most);
  // False if a score is outside the bounds that the screen gave it.
  bool take_scores(std::span<const WaitingCell> cells, const RescoreResult& result);

  enum class Verdict { pending, passed, failed };
  // While it is pending, there may be new cells to send.
  Verdict advance();

 private:
  const Workload& workload_;
  const Pairing& pairing_;
  Shortlist& shortlist_;
  Toplist<RankedCell>& list_;
  PassedList& passed_cells_;
  u64 end_;
  std::set<Bound> promised_;
  std::vector<WaitingCell> cells_;
  std::vector<WaitingCell> others_;      // which may not need a score
  std::vector<WaitingCell> candidates_;  // likewise, of those that passed the cascade
  std::size_t sent_ = 0;                 // of the cells
  std::size_t checked_ = 0;
};

}  // namespace spinseek
