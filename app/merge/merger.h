// From the results of a search's units, in any order, to one list of candidates. It holds a
// fingerprint for each unit, and a bounded number of candidates.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "app/merge/candidate.h"
#include "app/plan/request.h"
#include "app/statistics/upper_limit.h"

namespace spinseek {

struct UnitRun {
  u32 first = 0;
  u32 last = 0;
};

// Appends the run, or joins it to the last one if it follows straight on.
void add_run(std::vector<UnitRun>& runs, UnitRun run);

struct RegionFindings {
  Region region;
  u32 first_unit = 0;                  // in the whole search
  std::optional<SearchInfo> search{};  // once it has a result
  bool is_finished = false;
  bool gives_limit = false;
  std::optional<Candidate> unexplained{};
};

struct Findings {
  SearchInfo search;
  std::vector<Candidate> candidates;  // ranked
  std::vector<UnitRun> missing;
  bool followed_up = false;
  // If it has regions, `search` spans them all, with the grid of the best candidate's region.
  std::vector<RegionFindings> regions{};

  // From 0; there must be regions.
  std::size_t region_of(const Candidate& candidate) const;
  // Its region's, or the whole.
  const SearchInfo& search_of(const Candidate& candidate) const;
  bool detected() const { return !candidates.empty() && candidates.front().significant; }
  // If nothing is significant, the best candidate that stands far above noise and above what the
  // photons' own time structure explains.
  const Candidate* unexplained() const;
  bool is_crowded() const;
  bool gives_limit() const;
  // Only a sensitivity, unless it gives a limit.
  UpperLimit limit() const;
  UpperLimit steady_limit() const;  // for a perfect clock in a fixed orbit
  u64 missing_units() const;
};

// All that a Merger remembers.
struct MergeTally {
  Result first;                     // whose search all share
  std::map<u32, u64> fingerprints;  // of each unit's result
  std::vector<Candidate> candidates;
  bool followed_up = false;
};

class Merger {
 public:
  // Of each kind, significant or not. Past it, the faintest of the others are dropped, and the
  // significant ones are joined to their leaders early.
  static constexpr std::size_t kHeldCandidates = 1 << 15;

  explicit Merger(MergeTally tally = {}, std::size_t held = kHeldCandidates);

  using NameOfUnit = std::function<std::string(u32)>;

  // Returns false for a copy of a result that it has. Throws InputError, with `name`, for one of
  // another search or one that contradicts an earlier one, which `earlier` can name.
  bool add(const Result& result, const std::string& name, const NameOfUnit& earlier = nullptr);

  const MergeTally& tally() const { return tally_; }
  // After at least one result.
  Findings findings() const;

 private:
  void thin_out(std::vector<Candidate>& candidates) const;

  MergeTally tally_;
  std::size_t held_;
  std::size_t thin_at_;
  double least_s_;  // below which a candidate that is not significant would be dropped
};

struct MergedFile {
  u64 stamp = 0;  // a fingerprint of its path, size and time
  u32 unit = 0;
};

// How far a merge has come, so that the next need read only the new files.
struct MergeState {
  std::string program;  // another version may rank candidates otherwise
  std::vector<MergedFile> files;
  MergeTally tally;
};

// For a tally of at least one result.
std::string format_merge_state(const std::string& program, const std::vector<MergedFile>& files,
                               const MergeTally& tally);

// Throws InputError.
MergeState parse_merge_state(std::string_view file);

}  // namespace spinseek
