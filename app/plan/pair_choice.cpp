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

// The least weight that leaves no more than so many pairs, unless the heaviest are all equal; or 0
// if there are no pairs.
u32 pair_cut(const Workload& blank, u64 most) {
  const std::vector<Photon>& photons = blank.photons;
  const Taper taper(blank.window, blank.comb);
  std::vector<u32> weights;
  u32 least = 1;
  const auto raise = [&] {
    const auto first_cut = weights.begin() + static_cast<std::ptrdiff_t>(most);
    std::ranges::nth_element(weights, first_cut, std::greater());
    least = *first_cut;
    weights.resize(most + 1);
  };
  sweep_pairs(photons, 2 * blank.window, [&](std::size_t j, std::size_t end) {
    for (std::size_t k = j + 1; k < end; ++k) {
      const u32 full = pair_weight(photons[j].weight, photons[k].weight);
      if (full < least) continue;
      const u32 weight = taper.weigh(full, photons[k].arrival - photons[j].arrival);
      if (weight >= least) weights.push_back(weight);
    }
    if (weights.size() > 2 * most) raise();
  });
  if (weights.size() <= most) return weights.empty() ? 0 : least;
  raise();
  return std::min(least + 1, std::ranges::max(weights));
}

// A draw of the pairs, by what each adds to a pulsar's S, and their sums.
std::pair<PairSample, PairSums> weigh_pairs(const Workload& blank, double largest_weight) {
  const Pairing pairing(blank);
  const auto share = [&](std::size_t p) {
    const auto [j, k] = pairing.indices()[p];
    return static_cast<double>(blank.photons[j].weight) * blank.photons[k].weight *
           pairing.terms()[p].weight;
  };
  double signal = 0;
  double squared_lags = 0;
  for (std::size_t p = 0; p < pairing.pairs(); ++p) {
    const auto [j, k] = pairing.indices()[p];
    signal += share(p);
    squared_lags +=
        share(p) * std::pow(to_seconds(blank.photons[k].arrival - blank.photons[j].arrival), 2);
  }
  std::vector<std::array<Photon, 2>> drawn;
  double passed = 0;
  for (std::size_t p = 0; p < pairing.pairs(); ++p) {
    passed += share(p);
    const auto [j, k] = pairing.indices()[p];
    while ((static_cast<double>(drawn.size()) + 0.5) * signal < passed * kMetricPairs) {
      drawn.push_back({blank.photons[j], blank.photons[k]});
    }
  }
  const double unit = largest_weight / SS_MAX_WEIGHT;
  PairSums sums{static_cast<double>(pairing.pairs()),
                unit * unit * signal * pairing.sigma_per_weight() / std::sqrt(2)};
  // In a burst, all the pairs that pass the cut may have no lag.
  constexpr double kLeastWidth = 1e-6;
  sums.width =
      std::max(std::sqrt(12 * squared_lags / signal) / to_seconds(blank.window), kLeastWidth);
  return {{std::move(drawn), signal}, sums};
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
  blank.least_pair_weight = pair_cut(blank, most_kept_pairs(depth));
  if (blank.least_pair_weight == 0) {
    throw InputError("`window`: no two photons lie within half of {} s of each other",
                     depth.window);
  }

  const u32 heaviest = std::ranges::max(blank.photons, {}, &Photon::weight).weight;
  const auto unpaired =
      std::stable_partition(blank.photons.begin(), blank.photons.end(), [&](const Photon& photon) {
        return pair_weight(photon.weight, heaviest) >= blank.least_pair_weight;
      });
  std::vector<Photon> faint;
  std::merge(split.faint.begin(), split.faint.end(), unpaired, blank.photons.end(),
             std::back_inserter(faint), arrives_earlier);
  blank.photons.erase(unpaired, blank.photons.end());

  const double largest_weight = source.search().summary.largest_weight;
  auto [sample, sums] = weigh_pairs(blank, largest_weight);
  const PairSums plain = untapered_sums(source.photons(), blank.window, largest_weight);
  sums.skewness = tapered_skewness(plain.skewness, sums.width, depth.comb);
  sums.kept = std::min(sums.strength / (plain.strength * std::sqrt(depth.comb)), 1.0);
  blank.taps = depth.taps;
  return {std::move(blank), std::move(faint), std::move(sample), sums};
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

// The skewness comes from the triples of photons that all pair with each other.
PairSums untapered_sums(std::span<const Photon> photons, Ticks window, double largest_weight) {
  std::vector<double> squares{0};
  std::vector<double> fourths{0};
  for (const Photon& photon : photons) {
    const double square = std::pow(photon.weight * largest_weight / SS_MAX_WEIGHT, 2);
    squares.push_back(squares.back() + square);
    fourths.push_back(fourths.back() + square * square);
  }
  double count = 0;
  double pairs = 0;
  double triples = 0;
  sweep_pairs(photons, window, [&](std::size_t j, std::size_t end) {
    const double own = squares[j + 1] - squares[j];
    const double partners = squares[end] - squares[j + 1];
    count += static_cast<double>(end - j - 1);
    pairs += own * partners;
    triples += own * (partners * partners - (fourths[end] - fourths[j + 1])) / 2;
  });
  return {count, std::sqrt(pairs),
          pairs > 0 ? std::max(12 * triples / std::pow(2 * pairs, 1.5), 1e-3) : 1};
}

// Each axis of a bell-shaped taper gives 0.83 of the root of its width, where a box gives 0.75.
double tapered_skewness(double untapered, double width, double comb_width) {
  const auto along = [&](double scale) { return 0.83 * std::sqrt(scale * width); };
  return untapered / 0.75 * along(1) * (comb_width < 1 ? along(comb_width) : 1);
}

}  // namespace spinseek
