#include "app/merge/merger.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/fingerprint.h"

namespace spinseek {
namespace {

std::size_t count_significant(const std::vector<Candidate>& candidates) {
  return std::ranges::count(candidates, true, &Candidate::significant);
}

}  // namespace

void add_run(std::vector<UnitRun>& runs, UnitRun run) {
  if (runs.empty() || runs.back().last + 1 != run.first) runs.push_back(run);
  runs.back().last = run.last;
}

std::size_t Findings::region_of(const Candidate& candidate) const {
  return std::ranges::upper_bound(regions, candidate.unit, {}, &RegionFindings::first_unit) -
         regions.begin() - 1;
}

const SearchInfo& Findings::search_of(const Candidate& candidate) const {
  if (regions.empty()) return search;
  const std::optional<SearchInfo>& own = regions[region_of(candidate)].search;
  return own ? *own : search;
}

const Candidate* Findings::unexplained() const {
  if (detected()) return nullptr;
  if (!regions.empty()) {
    const Candidate* best = nullptr;
    for (const RegionFindings& part : regions) {
      if (part.unexplained && (best == nullptr || part.unexplained->signal.s > best->signal.s))
        best = &*part.unexplained;
    }
    return best;
  }
  const auto found = std::ranges::find_if(
      candidates, [&](const Candidate& some) { return stands_out(some, search.summary); });
  return found == candidates.end() ? nullptr : &*found;
}

bool Findings::is_crowded() const {
  return std::ranges::any_of(candidates, &Candidate::is_in_crowd);
}

bool Findings::gives_limit() const {
  if (!regions.empty()) return std::ranges::all_of(regions, &RegionFindings::gives_limit);
  return !detected() && unexplained() == nullptr && missing.empty() && followed_up &&
         search.summary.weights_are_probabilities && !is_crowded();
}

UpperLimit Findings::limit() const {
  return regions.empty() ? upper_limit(search) : UpperLimit{search.summary.sensitivity, {}};
}

UpperLimit Findings::steady_limit() const {
  const SearchInfo steady = for_steady_pulsars(search);
  return regions.empty() ? upper_limit(steady) : UpperLimit{steady.summary.sensitivity, {}};
}

u64 Findings::missing_units() const {
  u64 count = 0;
  for (const UnitRun& run : missing) count += u64{run.last} - run.first + 1;
  return count;
}

Merger::Merger(MergeTally tally, std::size_t held)
    : tally_(std::move(tally)),
      held_(held),
      thin_at_(2 * held),
      least_s_(std::numeric_limits<double>::lowest()) {}

void Merger::thin_out(std::vector<Candidate>& candidates) const {
  rank(candidates);
  const std::size_t significant = count_significant(candidates);
  candidates.resize(std::min(candidates.size(), significant + held_));
  if (significant <= held_) return;
  const auto others = candidates.begin() + static_cast<std::ptrdiff_t>(significant);
  std::vector<Candidate> joined =
      leaders_of({candidates.begin(), others}, tally_.first.search.summary);
  joined.insert(joined.end(), others, candidates.end());
  candidates = std::move(joined);
}

bool Merger::add(const Result& result, const std::string& name, const NameOfUnit& earlier) {
  const auto name_of = [&](u32 unit) {
    return earlier ? earlier(unit) : fmt::format("an earlier result of unit {}", unit);
  };
  if (tally_.fingerprints.empty()) tally_.first = result;
  if (result.search != tally_.first.search) {
    throw InputError("{}: it is a result of another search than {}", name,
                     name_of(tally_.fingerprints.begin()->first));
  }
  const u64 contents = fingerprint(result.file);
  if (const auto [known, is_new] = tally_.fingerprints.emplace(result.unit_number, contents);
      !is_new) {
    if (known->second == contents) return false;
    throw InputError(
        "{}: it answers unit {} differently from {}; 'validate' with `unit` can tell which is "
        "right",
        name, result.unit_number, name_of(result.unit_number));
  }

  std::vector<Candidate>& held = tally_.candidates;
  tally_.followed_up = tally_.followed_up || !result.solutions.empty();
  for (Candidate& candidate : candidates_of(result)) {
    if (candidate.significant || candidate.is_semicoherent() || candidate.signal.s >= least_s_)
      held.push_back(std::move(candidate));
  }
  if (held.size() >= thin_at_) {
    thin_out(held);
    if (held.size() - count_significant(held) == held_) least_s_ = held.back().signal.s;
    thin_at_ = held.size() + held_;
  }
  return true;
}

Findings Merger::findings() const {
  const SearchInfo& search = tally_.first.search;
  Findings findings{search, {}, {}, tally_.followed_up};
  u32 expected = 0;
  for (const auto& [unit, ignored] : tally_.fingerprints) {
    if (unit > expected) findings.missing.push_back({expected, unit - 1});
    expected = unit + 1;
  }
  if (expected < search.unit_count) findings.missing.push_back({expected, search.unit_count - 1});
  std::vector<Candidate> all = tally_.candidates;
  thin_out(all);
  findings.candidates = leaders_of(std::move(all), search.summary);
  return findings;
}

}  // namespace spinseek
