// From the results of a search's units, in any order, to one list of candidates.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/merge/echoes.h"

namespace spinseek {

// One pulsar, or one peak of noise, with all its echoes.
struct Candidate {
  Parameters spin{};
  Signal signal;            // its best cell in the screen
  std::optional<double> h;  // if it was followed to the end
  double log10_false_alarm = 0;
  bool significant = false;
  u32 unit = 0;
};

struct UnitRun {
  u32 first = 0;
  u32 last = 0;
};

struct Findings {
  SearchInfo search;
  std::vector<Candidate> candidates;  // the significant ones by H, then the others by S
  std::vector<UnitRun> missing;
  bool followed_up = false;

  bool detected() const { return !candidates.empty() && candidates.front().significant; }
  u64 missing_units() const;
};

class Merger {
 public:
  // Returns false for a copy of a result that it has. Throws InputError, with `name`, for one of
  // another search or one that contradicts an earlier one.
  bool add(const Result& result, const std::string& name);

  // After at least one result.
  Findings findings() const;

 private:
  struct Answer {
    u64 fingerprint = 0;
    std::string name;
    std::vector<Candidate> candidates;
  };

  SearchInfo search_;
  std::map<u32, Answer> answers_;
};

}  // namespace spinseek
