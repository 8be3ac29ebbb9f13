// What the screen has shown so far: survivors that await rescoring, and the lower bounds that they
// put on the final list. Most survivors are overtaken before their turn comes, and cost nothing.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "app/screen/screen_progress.h"
#include "app/screen/toplist.h"
#include "kernels/backend/backend.h"
#include "kernels/backend/pairing.h"

namespace spinseek {

// A canonical score. Ties go to the earlier cell.
struct RankedCell {
  Bucket bucket;
  Level level = 0;
  ListedCell cell;

  bool operator<(const RankedCell& other) const;
};

RankedCell rank_cell(const Workload& workload, const Pairing& pairing, const ListedCell& cell);

// Some cell of the bucket scores at least this level.
struct Bound {
  Bucket bucket;
  Level level = 0;

  bool operator<(const Bound& other) const {
    return level != other.level ? level > other.level : bucket < other.bucket;
  }
};

struct WaitingCell {
  Bucket bucket;
  Survivor survivor{};
  std::optional<Level> cascade_score{};  // set if the cell passed the cascade
};

class Shortlist {
 public:
  Shortlist(const Workload& workload, const Toplist<RankedCell>& known);

  const Toplist<Bound>& bounds() const { return bounds_; }
  void raise(Bound bound) { bounds_.offer(bound); }
  // Raises the bounds, given a band's thresholds before and after a screen.
  void raise(u32 band, const std::vector<Level>& before, const std::vector<Level>& after);

  // Removes the survivors that can no longer be listed.
  void prune(u32 band, std::vector<Survivor>& survivors) const;

  void add(u32 band, const std::vector<Survivor>& survivors);
  std::size_t size() const { return waiting_.size(); }

  // Hands over those that can still be listed: the ones that set their bucket's bound, and the
  // rest.
  std::pair<std::vector<WaitingCell>, std::vector<WaitingCell>> take();

 private:
  u32 log2_bucket_cells_;
  u32 buckets_;
  u32 list_length_;
  Toplist<Bound> bounds_;
  std::vector<WaitingCell> waiting_;
  Level waiting_floor_ = SS_LOWEST_LEVEL;  // that they were last pruned to
};

}  // namespace spinseek
