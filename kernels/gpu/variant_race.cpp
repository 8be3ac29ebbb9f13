#include "kernels/gpu/variant_race.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <limits>
#include <sstream>
#include "base/error.h"
#include "kernels/gpu/cache.h"
#include "kernels/gpu/engine.h"

namespace spinseek::gpu {
namespace {

constexpr double kProbeWork = 0x1p24;
constexpr double kLongestRun = 0.04;
// A task allows a launch the same time.
constexpr double kLongestLaunch = 0.01;
// Where the host pays for each launch, shorter ones would take more than its share of a core.
constexpr double kShortestPaidLaunch = 0.004;
constexpr std::array<u64, 3> kShortLaunches{1 << 26, 1 << 25, 1 << 24};

constexpr double kClearWin = 0.96;
constexpr double kHopeless = 2.5;

// A race is some thirty runs.
constexpr double kLeastRunsInWorkload = 600;
constexpr double kCellsWorthAPair = 16;
constexpr unsigned kMostRaceHalvings = 3;

// The middle band has a usual shape, and is far from the peak at zero frequency.
u32 race_band(const Workload& workload) { return static_cast<u32>(workload.bands.size() / 2); }

// Returns the first template from the middle on that no cut has left empty, or else template 0.
u32 race_template(const TemplateRange& templates) {
  for (u32 number = templates.size() / 2; number < templates.size(); ++number) {
    if (templates.find(number)) return number;
  }
  return 0;
}

// A timed run is too short to fill the card with the cascade's candidates, and would measure only
// their latency.
Workload without_cascade(Workload workload) {
  workload.cascade.reset();
  return workload;
}

class DeviceTimer final : public VariantTimer {
 public:
  DeviceTimer(Allowance allowance, const Workload& workload, const Pairing& pairing, Room room)
      : allowance_(std::move(allowance)),
        whole_(workload),
        workload_(without_cascade(workload)),
        pairing_(pairing),
        room_(room),
        first_template_(race_template(workload.bands[race_band(workload)].templates)),
        mailbox_(allowance_.device),
        marker_(allowance_.device.make_marker()) {}

  u64 most_trials() const {
    const Band& band = workload_.bands[race_band(workload_)];
    return u64{band.templates.size() - first_template_} * band.f1_count;
  }

  bool prepare(Variant variant) override {
    handicap_ = handicap(variant, whole_, pairing_);
    for (unsigned halvings = 0; halvings <= kMostRaceHalvings; ++halvings) {
      try {
        engine_.emplace(allowance_, workload_, pairing_, variant, room_.halved(halvings));
        return true;
      } catch (const DeviceUnavailable&) {
        continue;
      }
    }
    return false;
  }

  // The better of two runs, since other tasks may share the card.
  double pace(u64 trials, double launch_trials) override {
    double best = std::numeric_limits<double>::infinity();
    for (int run = 0; run < 2; ++run) {
      const ScreenJob job = job_of(trials, launch_trials);
      const auto start = std::chrono::steady_clock::now();
      engine_.value().enqueue(job, mailbox_);
      marker_->place();
      marker_->wait();
      const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
      best = std::min(best, took.count() / static_cast<double>(job.batch.trials()));
    }
    return best * handicap_;
  }

 private:
  // The thresholds are so high that hardly a cell is listed.
  ScreenJob job_of(u64 trials, double launch_trials) const {
    ScreenJob job;
    job.batch.band = race_band(workload_);
    const Band& band = workload_.bands[job.batch.band];
    job.batch.f1_count = static_cast<u32>(std::min<u64>(trials, band.f1_count));
    job.batch.templates = std::min(static_cast<u32>(trials / job.batch.f1_count), kMaxJobTemplates);
    job.batch.first_template = first_template_;
    job.first_cell = band.first_cell;
    job.end_cell = band.end_cell;
    job.peak_limit = 16 * SS_LEVELS_PER_SIGMA;
    job.floor = job.peak_limit;
    job.thresholds.assign(workload_.buckets(), job.floor);
    job.launch_trials = launch_trials;
    return job;
  }

  Allowance allowance_;
  const Workload& whole_;
  Workload workload_;
  const Pairing& pairing_;
  Room room_;
  u32 first_template_;
  Mailbox mailbox_;
  std::unique_ptr<Marker> marker_;
  std::optional<Engine> engine_;
  double handicap_ = 1;
};

// All that the winner depends on, roughly.
std::string race_key(const Traits& traits, const Workload& workload, const Pairing& pairing,
                     std::span<const Variant> variants) {
  std::string key = fmt::format("{} {} {} {}", traits.identity, workload.log2_cells,
                                std::bit_width(pairing.pairs()),
                                std::bit_width(workload.bands[race_band(workload)].f1_count));
  for (const Variant variant : variants) {
    key += fmt::format(" {} {:.1f}", variant_name(variant), handicap(variant, workload, pairing));
  }
  return key;
}

std::optional<Tactic> known_winner(const CacheEntry& cache, std::span<const Variant> variants) {
  std::istringstream entry(cache.read().value_or(""));
  std::string name;
  u64 launch_cells = 0;
  entry >> name >> launch_cells;
  for (const Variant variant : variants) {
    if (entry && name == variant_name(variant)) return Tactic{variant, launch_cells};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Tactic> run_race(VariantTimer& timer, std::span<const Variant> variants,
                               const RaceTerms& terms) {
  const auto trials_for = [&](double wanted) {
    return static_cast<u64>(std::clamp(wanted, 1.0, static_cast<double>(terms.most_trials)));
  };
  Tactic winner;
  double best = std::numeric_limits<double>::infinity();
  const auto enter = [&](Tactic tactic, double pace) {
    if (pace >= kClearWin * best) return;
    winner = tactic;
    best = pace;
  };

  u64 trials = 0;
  double best_probe = best;
  for (const Variant variant : variants) {
    if (!timer.prepare(variant)) return std::nullopt;
    // Nothing is known yet of the card's speed, so this has the shortest launches.
    const double probe_trials = kProbeWork / terms.trial_work;
    const double probe = timer.pace(trials_for(probe_trials), probe_trials / 4);
    best_probe = std::min(best_probe, probe);
    if (probe > 2 * kHopeless * best_probe) continue;

    if (trials == 0) {
      trials = trials_for(std::min(kRaceWork / terms.trial_work, kLongestRun / probe));
    }
    const double long_launch = std::min(kLongestLaunch / probe, static_cast<double>(trials));
    const double pace = timer.pace(trials, long_launch);
    enter({variant}, pace);
    if (pace > kHopeless * best) continue;

    for (const u64 cells : kShortLaunches) {
      const double launch = static_cast<double>(cells) / terms.cells;
      const bool affordable = terms.cheap_launches || launch * pace >= kShortestPaidLaunch;
      if (affordable && 2 * launch <= long_launch)
        enter({variant, cells}, timer.pace(trials, launch));
    }
  }
  return winner;
}

Tactic fastest_tactic(const Allowance& allowance, const Workload& workload, const Pairing& pairing,
                      Room room, const std::filesystem::path& cache_folder) {
  const Traits& traits = allowance.device.traits();
  const std::vector<Variant> variants = promising_variants(traits, workload, pairing);
  const Tactic likeliest{variants.front()};
  if (variants.size() == 1 || workload.bands.empty()) return likeliest;

  const CacheEntry cache(cache_folder, "variant", race_key(traits, workload, pairing, variants));
  if (const std::optional<Tactic> known = known_winner(cache, variants)) return *known;

  const double trial_work = workload.cells() + kCellsWorthAPair * pairing.pairs();
  // A race also tries long launches, which may be what had the card reset.
  if (allowance.launch_divisor > 1 ||
      static_cast<double>(workload.trials()) * trial_work < kLeastRunsInWorkload * kRaceWork) {
    return likeliest;
  }
  DeviceTimer timer(allowance, workload, pairing, room);
  const RaceTerms terms{workload.cells(), trial_work, timer.most_trials(), traits.cheap_replays};
  const std::optional<Tactic> winner = run_race(timer, variants, terms);
  if (winner)
    cache.write(fmt::format("{} {}", variant_name(winner->variant), winner->launch_cells));
  return winner.value_or(likeliest);
}

}  // namespace spinseek::gpu
