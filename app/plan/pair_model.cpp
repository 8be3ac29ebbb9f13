#include "app/plan/pair_model.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spinseek {
namespace {

constexpr double kBinsPerOctave = 6;
constexpr int kRings = 48;

double value_of(std::size_t bin) { return std::exp2(-static_cast<double>(bin) / kBinsPerOctave); }

std::size_t bin_of(double value) {
  return static_cast<std::size_t>(std::lround(-kBinsPerOctave * std::log2(std::max(value, 1e-30))));
}

}  // namespace

PairModel::PairModel(const SearchPhotons& source, std::size_t max_photons, double lowest_hertz)
    : sweeps_(source.sweeps(max_photons)), lowest_hertz_(lowest_hertz) {
  const std::vector<Photon>& photons = sweeps_.photons();
  std::array<double, kBins> single{};
  for (const Photon& photon : photons) {
    const std::size_t bin = bin_of(static_cast<double>(photon.weight) / SS_MAX_WEIGHT);
    if (bin < kBins) single[bin] += 1 / static_cast<double>(photons.size());
  }
  double mean_fourth_power = 0;
  for (std::size_t a = 0; a < kBins; ++a) {
    for (std::size_t b = 0; a + b < kBins; ++b) products_[a + b] += single[a] * single[b];
    mean_squared_product_ += products_[a] * value_of(2 * a);
    mean_fourth_power += products_[a] * value_of(4 * a);
  }
  if (mean_fourth_power > 0) heavy_share_ = std::pow(mean_squared_product_, 2) / mean_fourth_power;
}

PairSums PairModel::sums(const Depth& depth) const {
  PairSums plain = sweeps_.untapered_sums(depth.window);
  if (plain.strength == 0) return {};
  const double thinned =
      std::min(most_pairs_in_window(depth, lowest_hertz_) / (2 * plain.count * heavy_share_), 1.0);
  plain.count *= thinned;
  plain.strength *= std::sqrt(thinned);

  // By the bin of the tapered weight, for each untapered pair.
  struct Share {
    double count = 0;
    double signal = 0;
    double noise = 0;
    double squared_lag = 0;
  };
  std::array<Share, kBins> shares{};
  std::array<double, kBins> squared{};
  for (std::size_t bin = 0; bin < kBins; ++bin) squared[bin] = value_of(2 * bin);
  const bool comb = depth.comb < 1;
  for (int ring = 0; ring < kRings; ++ring) {
    const double x = (ring + 0.5) / kRings;
    const double taper = std::pow(1 - x * x, 3);
    const double area = (comb ? 2 * std::numbers::pi * x * depth.comb : 2) / kRings;
    for (std::size_t product = 0, bin = bin_of(taper); bin < kBins; ++product, ++bin) {
      const double count = area * products_[product];
      const double signal = count * squared[product] * taper;
      shares[bin].count += count;
      shares[bin].signal += signal;
      shares[bin].noise += signal * taper;
      shares[bin].squared_lag += signal * x * x / (comb ? 2 : 1);
    }
  }
  Share kept;
  for (const Share& share : shares) {
    const double room = static_cast<double>(depth.max_pairs) / plain.count - kept.count;
    const double part = share.count > room ? std::max(room, 0.0) / share.count : 1;
    if (share.count == 0) continue;
    kept = {kept.count + part * share.count, kept.signal + part * share.signal,
            kept.noise + part * share.noise, kept.squared_lag + part * share.squared_lag};
  }
  const double width = std::sqrt(12 * kept.squared_lag / kept.signal);
  const double strength = kept.signal / std::sqrt(kept.noise * mean_squared_product_);
  return {kept.count * plain.count, plain.strength * strength,
          tapered_skewness(plain.skewness, width, depth.comb), width,
          strength * std::sqrt(thinned / depth.comb)};
}

PairSample PairModel::sample(const Workload& lag_axis, const PairSums& sums) const {
  PairSample plain = sweeps_.sample(sums.width * to_seconds(lag_axis.window));
  if (lag_axis.comb.spacing == 0) return plain;
  const double period = 1 / to_hertz(lag_axis.comb.spacing);
  const double width = sums.width * lag_axis.comb.width * 0x1p-32;
  std::vector<std::array<Photon, 2>> pairs = plain.pairs();
  double evenly = 0;
  for (auto& [earlier, later] : pairs) {
    evenly = std::fmod(evenly + std::numbers::sqrt2, 1);
    const double orbits = std::round(to_seconds(later.arrival - earlier.arrival) / period);
    later.arrival = earlier.arrival + to_ticks((orbits + width * (evenly - 0.5)) * period);
  }
  return {std::move(pairs), plain.squared_weight()};
}

}  // namespace spinseek
