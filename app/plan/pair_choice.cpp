#include "app/plan/pair_choice.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/statistics/distributions.h"
#include "base/error.h"
#include "kernels/backend/pairing.h"

namespace spinseek {
namespace {

constexpr u32 kMetricPairs = 2048;
// A cruncher looks at so many to find those that pass the cut. Beyond it, faint photons go first.
constexpr u64 kMostPairsLookedAt = 1 << 27;

struct WeighedPair {
  u32 earlier;
  u32 later;
  u32 weight;
};

// The pairs that pass the cut, or one in `stride` of them.
struct HeaviestPairs {
  std::vector<WeighedPair> pairs;
  u64 stride = 1;
  u32 least_weight = 1;

  // Keeps no more than so many, unless the heaviest are all equal.
  void cut_to(std::size_t most) {
    if (pairs.size() <= most) return;
    std::vector<u32> weights(pairs.size());
    std::ranges::transform(pairs, weights.begin(), &WeighedPair::weight);
    const auto first_cut = weights.begin() + static_cast<std::ptrdiff_t>(most);
    std::ranges::nth_element(weights, first_cut, std::greater());
    least_weight = std::min(*first_cut + 1, std::ranges::max(weights));
    std::erase_if(pairs, [&](const WeighedPair& pair) { return pair.weight < least_weight; });
  }
};

// Where there are very many pairs to look at, a sample sets the cut. It then aims three standard
// deviations under the most that may pass.
HeaviestPairs heaviest_pairs(const Workload& blank, u64 most) {
  constexpr u64 kQuickLook = 1 << 21;
  constexpr u64 kLeastSample = 1 << 15;
  constexpr u32 kGoldenFraction = 0x9e3779b9;
  const std::vector<Photon>& photons = blank.photons;
  const Taper taper(blank.window, blank.comb);
  HeaviestPairs found;
  const u64 stride = found.stride = std::max<u64>(
      std::min(count_pairs(photons, 2 * blank.window) / kQuickLook, most / kLeastSample), 1);
  most /= stride;
  if (stride > 1) most -= static_cast<u64>(3 * std::sqrt(most));
  std::size_t room = 2 * most;
  sweep_pairs(photons, 2 * blank.window, [&](std::size_t j, std::size_t end) {
    const u64 offset = static_cast<u32>(j * kGoldenFraction) * stride >> 32;
    for (std::size_t k = j + 1 + offset; k < end; k += stride) {
      const u32 full = pair_weight(photons[j].weight, photons[k].weight);
      if (full < found.least_weight) continue;
      const u32 weight = taper.weigh(full, photons[k].arrival - photons[j].arrival);
      if (weight >= found.least_weight)
        found.pairs.push_back({static_cast<u32>(j), static_cast<u32>(k), weight});
    }
    if (found.pairs.size() <= room) return;
    found.cut_to(most);
    room = std::max(room, 2 * found.pairs.size());
  });
  found.cut_to(most);
  return found;
}

// A draw of the pairs, by what each adds to a pulsar's S, and their sums.
std::pair<PairSample, PairSums> weigh_pairs(const Workload& blank, const HeaviestPairs& heaviest,
                                            double largest_weight) {
  const std::vector<Photon>& photons = blank.photons;
  const auto stride = static_cast<double>(heaviest.stride);
  const auto share = [&](const WeighedPair& pair) {
    return stride * photons[pair.earlier].weight * photons[pair.later].weight * pair.weight;
  };
  double signal = 0;
  double noise = 0;
  double squared_lags = 0;
  for (const WeighedPair& pair : heaviest.pairs) {
    const double lag = to_seconds(photons[pair.later].arrival - photons[pair.earlier].arrival);
    signal += share(pair);
    noise += stride * pair.weight * pair.weight;
    squared_lags += share(pair) * lag * lag;
  }
  std::vector<std::array<Photon, 2>> drawn;
  double passed = 0;
  for (const WeighedPair& pair : heaviest.pairs) {
    passed += share(pair);
    while ((static_cast<double>(drawn.size()) + 0.5) * signal < passed * kMetricPairs) {
      drawn.push_back({photons[pair.earlier], photons[pair.later]});
    }
  }
  const double unit = largest_weight / SS_MAX_WEIGHT;
  PairSums sums{stride * static_cast<double>(heaviest.pairs.size()),
                unit * unit * signal / std::sqrt(noise)};
  // In a burst, all the pairs that pass the cut may have no lag.
  constexpr double kLeastWidth = 1e-6;
  sums.width =
      std::max(std::sqrt(12 * squared_lags / signal) / to_seconds(blank.window), kLeastWidth);
  return {{std::move(drawn), signal}, sums};
}

void check_eras(std::span<const Photon> all, const Workload& blank, const HeaviestPairs& heaviest,
                u32 eras) {
  for (u32 number = 0; number < eras; ++number) {
    const Era era(all.front().arrival, all.back().arrival, eras, number);
    if (std::ranges::none_of(heaviest.pairs, [&](const WeighedPair& pair) {
          return era.holds(blank.photons[pair.earlier]) && era.holds(blank.photons[pair.later]);
        })) {
      throw InputError("`eras`: number {} of the {} holds no pair of photons", number + 1, eras);
    }
  }
}

u64 most_kept_pairs(const Depth& depth) {
  return std::min(depth.max_pairs, kMaxTaperedPairs / 4 * 3 / depth.taps);
}

}  // namespace

PairChoice choose_pairs(const SearchPhotons& source, const SearchRequest& request,
                        const Depth& depth) {
  const auto looked_at = static_cast<u64>(
      std::min<double>(most_pairs_in_window(depth, request.lowest_signal()), kMostPairsLookedAt));
  PhotonSplit split = source.split(2 * depth.window, request.max_photons, looked_at);
  Workload blank = lag_axis(request, depth);
  blank.photons = std::move(split.screened);
  const HeaviestPairs pairs = heaviest_pairs(blank, most_kept_pairs(depth));
  if (pairs.pairs.empty()) {
    throw InputError("`window`: no two photons lie within half of {} s of each other",
                     depth.window);
  }
  check_eras(source.photons(), blank, pairs, depth.eras);
  blank.least_pair_weight = pairs.least_weight;
  const double largest_weight = source.search().summary.largest_weight;
  auto [sample, sums] = weigh_pairs(blank, pairs, largest_weight);

  const u32 heaviest = std::ranges::max(blank.photons, {}, &Photon::weight).weight;
  const auto unpaired =
      std::stable_partition(blank.photons.begin(), blank.photons.end(), [&](const Photon& photon) {
        return pair_weight(photon.weight, heaviest) >= blank.least_pair_weight;
      });
  std::vector<Photon> faint;
  std::merge(split.faint.begin(), split.faint.end(), unpaired, blank.photons.end(),
             std::back_inserter(faint), arrives_earlier);
  blank.photons.erase(unpaired, blank.photons.end());

  const PairSums plain = source.sweeps().untapered_sums(depth.window);
  sums.skewness = tapered_skewness(plain.skewness, sums.width, depth.comb);
  sums.kept = std::min(sums.strength / (plain.strength * std::sqrt(depth.comb)), 1.0);
  blank.taps = depth.taps;
  return {std::move(blank), std::move(faint), source.sweeps().in_one_of(depth.eras, sample),
          sums.in_one_of(depth.eras)};
}

double sidelobe_hertz(const PairSums& sums, double window_seconds) {
  return std::sqrt(2 * sums.count) / (std::numbers::pi * sums.width * window_seconds);
}

// N equal pairs up to the lag x T give S = sqrt(2 N) at zero frequency. The taper's step there
// gives that, times (1 - x²)³ / (2π f x T), at the frequency f.
double most_pairs_in_window(const Depth& depth, double lowest_hertz) {
  constexpr double kHarmlessS = 0.4;
  const auto pairs = static_cast<double>(most_kept_pairs(depth));
  const double radians = 2 * std::numbers::pi * lowest_hertz * depth.window;
  const double least_reach = root_in({0, 1}, [&](double x) {
    return kHarmlessS * radians * x - std::sqrt(2 * pairs) * std::pow(1 - x * x, 3);
  });
  return pairs / (least_reach * depth.comb);
}

Workload lag_axis(const SearchRequest& request, const Depth& depth) {
  Workload blank;
  blank.set_lag_axis(depth.window, depth.oversample, depth.comb, request.box[kFb].middle());
  return blank;
}

// Each axis of a bell-shaped taper gives 0.83 of the root of its width, where a box gives 0.75.
double tapered_skewness(double untapered, double width, double comb_width) {
  const auto along = [&](double scale) { return 0.83 * std::sqrt(scale * width); };
  return untapered / 0.75 * along(1) * (comb_width < 1 ? along(comb_width) : 1);
}

}  // namespace spinseek
