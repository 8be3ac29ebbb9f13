#include "app/merge/merger.h"

#include <algorithm>

#include "app/plan/significance.h"
#include "base/error.h"
#include "base/fingerprint.h"

namespace spinseek {
namespace {

constexpr std::size_t kListed = 20;  // and any further significant ones

std::vector<Candidate> candidates_of(const Result& result) {
  const SearchInfo& search = result.search;
  std::vector<Candidate> candidates;
  for (const Solution& solution : result.solutions) {
    candidates.push_back({with_positive_axis(solution.spin), signal_of(result.peaks[solution.peak]),
                          solution.h, log10_false_alarm(solution.h, search.summary),
                          is_significant(solution.h, search.summary), result.unit_number});
  }
  for (const u32 peak : unrelated_peaks(result.peaks, search, kListed)) {
    if (std::none_of(result.solutions.begin(), result.solutions.end(),
                     [&](const Solution& solution) { return solution.peak == peak; })) {
      const Signal signal = signal_of(result.peaks[peak]);
      candidates.push_back({with_positive_axis(likeliest_spin(signal.at, search)), signal,
                            std::nullopt, 0, false, result.unit_number});
    }
  }
  return candidates;
}

bool ranks_before(const Candidate& a, const Candidate& b) {
  if (a.significant != b.significant) return a.significant;
  return a.significant ? a.h > b.h : a.signal.s > b.signal.s;
}

// Each leader takes its echoes out of the list, and the best cell of any of them as its own.
std::vector<Candidate> leaders_of(std::vector<Candidate> all, const SearchSummary& search) {
  std::stable_sort(all.begin(), all.end(), ranks_before);
  std::vector<Candidate> leaders;
  while (!all.empty() && (leaders.size() < kListed || all.front().significant)) {
    Candidate leader = all.front();
    all.erase(all.begin());
    const auto echoes = [&](const Candidate& other) {
      const Signal bright{leader.significant ? leader.spin : leader.signal.at, leader.signal.s};
      return is_echo(other.signal, bright, search) ||
             (other.significant && is_echo({other.spin, other.signal.s}, bright, search));
    };
    for (const Candidate& other : all) {
      if (other.signal.s > leader.signal.s && echoes(other)) leader.signal = other.signal;
    }
    std::erase_if(all, echoes);
    leaders.push_back(leader);
  }
  return leaders;
}

}  // namespace

u64 Findings::missing_units() const {
  u64 count = 0;
  for (const UnitRun& run : missing) count += u64{run.last} - run.first + 1;
  return count;
}

bool Merger::add(const Result& result, const std::string& name) {
  if (answers_.empty()) search_ = result.search;
  if (result.search != search_) {
    throw InputError("{}: it is a result of another search than {}", name,
                     answers_.begin()->second.name);
  }
  const u64 contents = fingerprint(result.file);
  if (const auto earlier = answers_.find(result.unit_number); earlier != answers_.end()) {
    if (earlier->second.fingerprint == contents) return false;
    throw InputError(
        "{}: it answers unit {} differently from {}; 'validate' with `unit` can tell which is "
        "right",
        name, result.unit_number, earlier->second.name);
  }
  answers_[result.unit_number] = {contents, name, candidates_of(result)};
  return true;
}

Findings Merger::findings() const {
  Findings findings{search_, {}, {}};
  std::vector<Candidate> all;
  u32 expected = 0;
  for (const auto& [unit, answer] : answers_) {
    if (unit > expected) findings.missing.push_back({expected, unit - 1});
    expected = unit + 1;
    all.insert(all.end(), answer.candidates.begin(), answer.candidates.end());
  }
  if (expected < search_.unit_count) findings.missing.push_back({expected, search_.unit_count - 1});
  findings.followed_up =
      std::any_of(all.begin(), all.end(), [](const Candidate& some) { return some.h.has_value(); });
  findings.candidates = leaders_of(std::move(all), search_.summary);
  return findings;
}

}  // namespace spinseek
