#include "kernels/gpu/variant_race.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "kernels/backend/trial_cursor.h"
#include "kernels/gpu/cache.h"
#include "kernels/gpu/engine.h"

namespace spinseek::gpu {
namespace {

constexpr u64 kRaceCells = u64{1} << 29;
constexpr u64 kLeastRacesInWorkload = 100;
constexpr Room kRaceRoom{.for_pairs = u64{32} << 20, .for_transforms = u64{64} << 20};

// The best of a few runs, since other tasks may share the card.
double time_variant(Device& device, const Workload& workload, const Pairing& pairing,
                    Variant variant, u64 memory_limit) {
  ScreenJob job;
  job.batch = TrialCursor(workload, 0).take(kRaceCells >> workload.log2_cells);
  job.thresholds.assign(workload.buckets(), SS_HIGHEST_LEVEL);
  job.floor = SS_HIGHEST_LEVEL / 4;
  job.peak_limit = 16 * SS_LEVELS_PER_SIGMA;
  job.launch_trials = 0x1p26 / workload.cells();

  double best = std::numeric_limits<double>::infinity();
  try {
    Mailbox mailbox(device);
    Engine engine(device, workload, pairing, variant, kRaceRoom, memory_limit);
    for (int run = 0; run < 3; ++run) {
      const auto start = std::chrono::steady_clock::now();
      engine.enqueue(job, mailbox);
      device.drain();
      best = std::min(
          best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  } catch (const DeviceUnavailable&) {  // one that does not fit loses
  }
  return best;
}

}  // namespace

Variant fastest_variant(Device& device, const Workload& workload, const Pairing& pairing,
                        u64 memory_limit, const std::filesystem::path& cache_folder) {
  const std::vector<Variant> variants = promising_variants(device.traits(), workload, pairing);
  if (variants.size() == 1 ||
      workload.trials() < kLeastRacesInWorkload * (kRaceCells >> workload.log2_cells)) {
    return variants.front();
  }

  const CacheEntry cache(
      cache_folder, "variant",
      fmt::format("{} {} {} {} {}", device.traits().identity, variant_name(variants.front()),
                  workload.log2_cells, std::bit_width(pairing.pairs()),
                  std::bit_width(workload.bands.front().f1_count)));
  const std::optional<std::string> known = cache.read();
  for (const Variant variant : variants) {
    if (known == variant_name(variant)) return variant;
  }

  std::vector<double> times;
  times.reserve(variants.size());
  for (const Variant variant : variants) {
    times.push_back(time_variant(device, workload, pairing, variant, memory_limit));
  }
  const Variant winner = variants[std::min_element(times.begin(), times.end()) - times.begin()];
  if (std::all_of(times.begin(), times.end(), [](double time) { return std::isfinite(time); })) {
    cache.write(variant_name(winner));
  }
  return winner;
}

}  // namespace spinseek::gpu
