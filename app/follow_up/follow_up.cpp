#include "app/follow_up/follow_up.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "app/follow_up/sidebands.h"
#include "app/follow_up/spins.h"
#include "base/error.h"
#include "base/parallel.h"
#include "kernels/backend/units.h"

namespace spinseek::follow {
namespace {

constexpr std::size_t kLastCandidates = 3;
constexpr std::size_t kMostClearCandidates = 16;
constexpr Effort kWhenCoherent{6, 1e-3};

class FollowUp {
 public:
  FollowUp(const PreparedUnit& unit, const Peaks& peaks, const std::function<void(double)>& reached)
      : unit_(unit), search_(unit.search), peaks_(peaks), reached_(reached) {
    const std::vector<PlannedStage>& stages = unit.planned.stages;
    const Ticks span = span_of(unit.photons);
    for (Ticks window = stages.empty() ? unit.workload.window : stages.back().window; window < span;
         window *= 2) {
      windows_.push_back(window);
    }
  }

  // The semicoherent stages come first, then the coherent one, and then the choice of spins.
  std::size_t stages() const { return windows_.size() + 2; }

  std::vector<FollowedCandidate> run(std::size_t stage, std::vector<FollowedCandidate> candidates) {
    stage_ = stage;
    const bool last = stage + 1 == stages();
    const Statistic statistic = statistic_of(stage);
    if (stage == 0) candidates = first_candidates();
    parallel_for(candidates.size(), [&](std::size_t i) {
      FollowedCandidate& candidate = candidates[i];
      const Summit summit = last ? best_spin(statistic, candidate.at, search_, [this] { report(); })
                                 : sharpen(statistic, candidate.at,
                                           stage < windows_.size() ? kWhileGrowing : kWhenCoherent);
      candidate = {candidate.peak, parameters_of(summit.at), summit.score};
      report();
    });
    std::ranges::stable_sort(candidates, std::greater(), &FollowedCandidate::score);
    if (last) return candidates;
    std::ranges::stable_sort(candidates, std::greater(),
                             [&](const FollowedCandidate& candidate) { return merit(candidate); });
    candidates = survivors(candidates, statistic.clear_score());
    if (stage == 0 && !search_.box[kF0].fixed()) hop(candidates, statistic);
    return candidates;
  }

 private:
  Statistic statistic_of(std::size_t stage) const {
    if (stage < windows_.size()) return Statistic::semicoherent(unit_.heavy, {windows_[stage]});
    return Statistic::coherent(unit_.photons, stage == windows_.size() ? 1 : SS_MAX_HARMONICS);
  }

  void report() const { reached_(static_cast<double>(stage_) / static_cast<double>(stages())); }

  Summit sharpen(const Statistic& statistic, const Parameters& at, Effort effort) const {
    return climb(statistic, point_of(at), signal_ranges(at, search_), effort);
  }

  // Returns the part of this S that gaps and bursts could not give, or under 0 if they could give
  // more.
  double beyond_structure(double s, double hertz, Ticks window) const {
    const SearchSummary& summary = search_.summary;
    const double most = summary.structure.most_s(hertz, summary.span_seconds / to_seconds(window));
    const double root = std::sqrt(std::max(s, 0.0)) - std::sqrt(most);
    return root * std::abs(root);
  }

  // Candidates are ranked by that part of their score, so that gaps and bursts do not crowd a
  // pulsar out.
  double merit(const FollowedCandidate& candidate) const {
    if (stage_ < windows_.size()) {
      return beyond_structure(candidate.score, candidate.at[kF0], windows_[stage_]);
    }
    return 2 * beyond_structure(candidate.score / 2, candidate.at[kF0], span_of(unit_.photons));
  }

  bool duplicates_any(const Parameters& at, const std::vector<Parameters>& clear) const {
    return std::ranges::any_of(
        clear, [&](const Parameters& bright) { return may_be_one_pulsar(at, bright, search_); });
  }

  // Takes every cell that passed the cascade, and enough listed cells to make up the number. It
  // skips the duplicates of a bright one.
  std::vector<FollowedCandidate> first_candidates() const {
    const std::size_t followed = unit_.followed;
    const std::size_t from_list =
        std::max(followed - std::min(followed, peaks_.passed_cells.size()),
                 std::min(followed, kLastCandidates));
    const double bright_s = static_cast<double>(unit_.planned.bright) / SS_LEVELS_PER_SIGMA;
    std::vector<FollowedCandidate> candidates;
    std::vector<Parameters> clear;
    for (u32 number = 0; number < peaks_.peak_count(); ++number) {
      const Peak& peak = peaks_.peak(number);
      const bool listed = number < peaks_.listed.size();
      const bool bright =
          listed && peak.binned_s >= bright_s && clear.size() < kMostClearCandidates;
      // Lag binning copies every peak to other frequencies, where the unbinned score does not see
      // it.
      const bool binning_alias = peak.binned_s > 1 && peak.s < peak.binned_s / 2;
      if (listed && (binning_alias || (candidates.size() >= from_list && !bright))) continue;
      if (duplicates_any(peak.at, clear)) continue;
      if (bright && beyond_structure(peak.s, peak.at[kF0], unit_.workload.window) >= 2 * bright_s) {
        clear.push_back(peak.at);
      }
      candidates.push_back({.peak = number});
    }
    parallel_for(candidates.size(), [&](std::size_t i) {
      candidates[i].at = parameters_of(unit_.after_cascade(peaks_.peak(candidates[i].peak)));
      report();
    });
    return candidates;
  }

  // Noise falls behind a signal as the window grows, so ever fewer candidates need go on.
  std::vector<FollowedCandidate> survivors(const std::vector<FollowedCandidate>& candidates,
                                           double clear_score) const {
    const bool before_spins = stage_ + 2 == stages();
    const std::size_t wanted = std::max(before_spins ? 0 : candidates.size() / 2, kLastCandidates);
    std::vector<FollowedCandidate> kept;
    std::vector<Parameters> clear;
    for (const FollowedCandidate& candidate : candidates) {
      const bool is_clear = merit(candidate) >= clear_score && clear.size() < kMostClearCandidates;
      if ((kept.size() >= wanted && !is_clear) || duplicates_any(candidate.at, clear)) continue;
      if (is_clear) clear.push_back(candidate.at);
      kept.push_back(candidate);
    }
    return kept;
  }

  // Tests whether the best candidates are sidebands, and if so moves them to the pulsar.
  void hop(std::vector<FollowedCandidate>& candidates, const Statistic& first) const {
    const Sidebands sidebands(unit_,
                              windows_.empty() ? 2 * span_of(unit_.photons) : windows_.front(),
                              kParameterCount, [this] { report(); });
    std::size_t best = std::min(kLastCandidates, candidates.size());
    while (best < candidates.size() && candidates[best].score >= first.clear_score()) ++best;
    parallel_for(best, [&](std::size_t i) {
      FollowedCandidate& candidate = candidates[i];
      const Ranges ranges = signal_ranges(candidate.at, search_);
      const std::optional<Point> at = sidebands.better_place(point_of(candidate.at), ranges);
      if (!at) return;
      const Summit summit = climb(first, *at, ranges, kWhileGrowing);
      if (summit.score > candidate.score)
        candidate = {candidate.peak, parameters_of(summit.at), summit.score};
    });
  }

  const PreparedUnit& unit_;
  const SearchInfo& search_;
  const Peaks& peaks_;
  const std::function<void(double)>& reached_;
  std::vector<Ticks> windows_;
  std::size_t stage_ = 0;
};

}  // namespace

std::vector<FollowedCandidate> follow_up(const PreparedUnit& unit, const Peaks& peaks,
                                         FollowProgress& progress,
                                         const std::function<void(double)>& reached) {
  if (unit.followed == 0) return {};
  if (std::ranges::any_of(progress.candidates, [&](const FollowedCandidate& candidate) {
        return candidate.peak >= peaks.peak_count();
      })) {
    progress = {};
  }
  FollowUp follow(unit, peaks, reached);
  while (progress.stages_done < follow.stages()) {
    std::vector<FollowedCandidate> candidates =
        follow.run(progress.stages_done, progress.candidates);
    progress = {progress.stages_done + 1, std::move(candidates)};
  }
  return progress.candidates;
}

}  // namespace spinseek::follow
