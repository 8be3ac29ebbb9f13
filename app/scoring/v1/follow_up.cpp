#include "app/scoring/v1/follow_up.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <set>
#include "app/scoring/v1/climber.h"
#include "app/scoring/v1/follow_schedule.h"
#include "app/scoring/v1/metric.h"
#include "app/scoring/v1/sidebands.h"
#include "app/scoring/v1/spins.h"
#include "app/screen/plain_scheduler.h"
#include "kernels/backend/follow_score.h"
#include "kernels/cpu/cpu_backend.h"

namespace spinseek::v1 {
namespace {

using Kind = FollowStage::Kind;

constexpr u32 kMetricPairs = 256;  // the metric only shapes the steps, so it may be rough
// Noise seldom reaches these, so such a track goes on whatever its rank.
constexpr double kBrightS = 14;
constexpr double kBrightPower = 100;

// The best peak of each of the best unrelated signals.
std::vector<Track> first_tracks(const WorkUnit& unit, std::span<const Peak> peaks) {
  std::vector<Track> tracks;
  for (const u32 peak : unrelated_peaks(peaks, unit.search, unit.followed)) {
    const Signal signal = signal_of(peaks[peak], unit.search.box);
    tracks.push_back({peak, with_fixed_values(signal.at, unit.search), signal.s});
  }
  return tracks;
}

// One stage's statistic, and the back end that computes it.
class Scorer {
 public:
  Scorer(const FollowStage& stage, std::span<const Photon> photons, Backend& backend,
         Scheduler& scheduler, std::function<void(double)> report_work)
      : backend_(backend),
        scheduler_(scheduler),
        report_work_(std::move(report_work)),
        blank_(stage.kind == Kind::semicoherent
                   ? semicoherent_job(photons, stage.log2_segment_ticks)
                   : coherent_job(photons, stage.kind == Kind::spin ? SS_MAX_HARMONICS : 1)),
        sample_(photons,
                stage.kind == Kind::semicoherent ? kSegmentsPerWindow << stage.log2_segment_ticks
                                                 : coherent_window(photons),
                kMetricPairs),
        noise_mean_(phasor_power(photons)),
        noise_spread_(std::max(std::sqrt(2 * sample_.squared_weight()) / 256, 1.0)) {}

  Matrix metric(const Parameters& at) const { return sample_.metric(at); }

  // Scores the points that `round` gives for each climber, and hands the scores back.
  template <class Round>
  void run(std::vector<Climber>& climbers, Round round) {
    std::vector<FollowPoint> points;
    std::vector<std::size_t> starts{0};
    for (Climber& climber : climbers) {
      for (const Parameters& at : round(climber)) points.push_back(to_follow_point(at));
      starts.push_back(points.size());
    }
    const std::vector<double> scores = score(points);
    for (std::size_t i = 0; i < climbers.size(); ++i) {
      climbers[i].take(std::span(scores).subspan(starts[i], starts[i + 1] - starts[i]));
    }
  }

 private:
  u32 points_in(double work) const {
    return static_cast<u32>(
        std::clamp(work / point_work(blank_.harmonics), 1.0, double{kMaxFollowed}));
  }

  std::vector<double> score(std::span<const FollowPoint> points) {
    std::vector<double> scores;
    while (!points.empty()) {
      const std::size_t count =
          std::min<std::size_t>(points.size(), points_in(scheduler_.job_size(JobKind::follow_up)));
      FollowJob job = blank_;
      job.points.assign(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(count));
      job.launch_points = points_in(scheduler_.launch_size(JobKind::follow_up));
      points = points.subspan(count);
      const double work = static_cast<double>(count) * point_work(blank_.harmonics);
      scheduler_.submit(backend_, std::move(job), JobKind::follow_up, work);
      const JobResult result = scheduler_.collect(backend_);
      for (const i64 sum : std::get<FollowResult>(result).scores) {
        scores.push_back(blank_.harmonics > 0
                             ? h_of_score(blank_, sum)
                             : (static_cast<double>(sum) - noise_mean_) / noise_spread_);
      }
      report_work_(work);
    }
    return scores;
  }

  Backend& backend_;
  Scheduler& scheduler_;
  std::function<void(double)> report_work_;
  FollowJob blank_;
  PairSample sample_;
  double noise_mean_;
  double noise_spread_;
};

void climb(std::vector<Climber>& climbers, const FollowStage& stage, Scorer& scorer) {
  if (stage.scatter_points > 0) {
    scorer.run(
        climbers, [&](Climber & climber) -> const auto& {
          return climber.scatter(stage.scatter_points, stage.scatter_radius);
        });
  }
  for (const double arm : stage.arms) {
    scorer.run(
        climbers, [&](Climber & climber) -> const auto& { return climber.cross(arm); });
  }
}

std::vector<Track> sharpen(std::vector<Track> tracks, const FollowStage& stage,
                           const SearchInfo& search, Scorer& scorer) {
  std::vector<Climber> climbers;
  climbers.reserve(tracks.size());
  for (const Track& track : tracks) {
    climbers.emplace_back(track.at, scorer.metric(track.at), signal_freedom(search));
  }
  if (stage.sideband_window > 0) {
    scorer.run(
        climbers, [&](Climber & climber) -> const auto& {
          return climber.hops(sideband_origins(climber.guess(), search.box, stage.sideband_window));
        });
  }
  climb(climbers, stage, scorer);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    tracks[i].at = climbers[i].guess();
    tracks[i].score = climbers[i].score();
  }
  return tracks;
}

std::vector<Track> choose_spins(std::vector<Track> tracks, const FollowStage& stage,
                                const SearchInfo& search, Scorer& scorer) {
  std::vector<Climber> climbers;
  std::vector<std::vector<SpinChoice>> choices;
  for (const Track& track : tracks) {
    // The power is at the signal's frequency and above, whichever spin it is folded at.
    const Matrix metric = scorer.metric(track.at);
    choices.push_back(spin_choices(track.at, search));
    for (const SpinChoice& choice : choices.back()) {
      const double per_spin = 1 / choice.ratio;
      climbers.emplace_back(choice.at, metric.scaled({per_spin, per_spin, 1, 1, 1, 1, 1}),
                            spin_freedom(choice, search));
    }
  }
  climb(climbers, stage, scorer);

  auto climber = climbers.begin();
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    double best_merit = 0;
    for (const SpinChoice& choice : choices[i]) {
      const double merit = climber->score() + spin_prior(choice, search);
      if (&choice == choices[i].data() || merit > best_merit) {
        best_merit = merit;
        tracks[i].at = climber->best();
        tracks[i].score = climber->score();
      }
      ++climber;
    }
  }
  return tracks;
}

std::vector<Track> survivors(std::vector<Track> tracks, const FollowStage& stage) {
  const double bright = stage.kind == Kind::spin ? kBrightPower : kBrightS;
  while (tracks.size() > stage.tracks && tracks.back().score < bright) tracks.pop_back();
  return tracks;
}

}  // namespace

std::vector<Track> follow_up(const WorkUnit& unit, std::span<const Photon> photons,
                             std::span<const Peak> peaks, Backend& backend, Scheduler& scheduler,
                             FollowProgress& progress) {
  const std::vector<FollowStage> stages =
      follow_schedule(photons, unit.window, unit.followed, unit.search);
  if (progress.stages_done == 0) progress.tracks = first_tracks(unit, peaks);

  std::vector<double> work_before{0};
  for (const FollowStage& stage : stages) work_before.push_back(work_before.back() + stage.work);

  while (progress.stages_done < stages.size() && !progress.tracks.empty()) {
    const FollowStage& stage = stages[progress.stages_done];
    double work_done = 0;
    Scorer scorer(stage, photons, backend, scheduler, [&](double work) {
      work_done = std::min(work_done + work, stage.work);
      scheduler.reached((work_before[progress.stages_done] + work_done) / work_before.back());
    });
    const auto step = stage.kind == Kind::spin ? choose_spins : sharpen;
    std::vector<Track> tracks = step(survivors(progress.tracks, stage), stage, unit.search, scorer);
    std::stable_sort(tracks.begin(), tracks.end(),
                     [](const Track& a, const Track& b) { return a.score > b.score; });
    progress = {progress.stages_done + 1, std::move(tracks)};
  }
  return progress.tracks;
}

static std::size_t count_solutions(const WorkUnit& unit, std::span<const Photon> photons,
                                   std::span<const Peak> peaks) {
  const Workload workload = workload_of(unit);
  const Pairing pairing(workload.photons, workload.window);
  const std::unique_ptr<Backend> backend = open_cpu_backend(1);
  backend->load(workload, pairing);
  PlainScheduler scheduler;
  FollowProgress afresh;
  return follow_up(unit, photons, peaks, *backend, scheduler, afresh).size();
}

bool solutions_hold(const WorkUnit& unit, const Result& result) {
  const std::vector<Track> seeds = first_tracks(unit, result.peaks);
  if (result.solutions.empty() || seeds.empty()) return result.solutions.empty() == seeds.empty();
  const std::vector<Photon> photons = all_photons(unit);
  const FollowJob job = coherent_job(photons, SS_MAX_HARMONICS);
  std::set<u32> unused;
  for (const Track& seed : seeds) unused.insert(seed.peak);
  for (const Track& solution : result.solutions) {
    if (unused.erase(solution.peak) == 0 ||
        solution.score != h_of_score(job, follow_score(job, to_follow_point(solution.at)))) {
      return false;
    }
  }
  if (unused.empty()) return true;
  if (result.solutions.size() <
      follow_schedule(photons, unit.window, unit.followed, unit.search).back().tracks) {
    return false;
  }
  // More than that go on only if all are bright, and then only the follow-up can tell how many.
  const auto is_faint = [](const Track& solution) { return solution.score < kBrightPower / 2; };
  return std::ranges::any_of(result.solutions, is_faint) ||
         count_solutions(unit, photons, result.peaks) == result.solutions.size();
}

}  // namespace spinseek::v1
