#include "app/plan/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include "app/statistics/distributions.h"
#include "app/statistics/significance.h"

namespace spinseek {
namespace {

// The model aims above nine in ten, to leave room for what it does not know of a source.
constexpr double kAimedChance = 0.96;
// Only the best of the peaks that are followed up go on to the longer windows.
constexpr double kUsefulShareOfFollowed = 0.25;
// With a cascade, any of a pulsar's cells may enter, and not only the nearest. So if the nearest
// frequency keeps the share x of S, the pulsar acts as if it kept x to this power, as fitted to
// injections. What the other templates add, the stages lose again.
constexpr double kShareOfLoss = 0.48;
constexpr double kAimedChanceWithCascade = 0.905;
constexpr int kPlacesInCell = 64;
constexpr Range kFractions{0, 100};

double sinc(double x) {
  return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

// The share of S that is left x transforms from a band's centre.
double kept_by_binning(double x, u32 taps) {
  if (taps == 1) return sinc(x);
  return sinc(x) * sinc(x) / std::sqrt((2 + std::cos(2 * std::numbers::pi * x)) / 3);
}

// Models the chance that one harmonic passes the screen and gets to the follow-up.
class Listing {
 public:
  explicit Listing(const Prospects& prospects) : sums_(prospects.sums) {
    const BandTotals& totals = prospects.totals;
    const double rank = std::max(kUsefulShareOfFollowed * prospects.followed, 1.0);
    level_ = noise_level(rank / totals.cells, sums_.skewness);
    // After a short cascade, a pulsar must still stand out among the candidates that remain.
    const double by_cascade = std::max(prospects.entry, 1.3 * level_ / std::sqrt(prospects.growth));
    const bool cascades = prospects.entry > 0 && by_cascade < level_;
    if (cascades) level_ = by_cascade;
    aimed_chance_ = cascades ? kAimedChanceWithCascade : kAimedChance;

    const Depth& depth = prospects.depth;
    const double cell_width = sums_.width / depth.oversample;
    const double sideband_width = depth.oversample * depth.comb < 1 ? cell_width : 0;
    for (int i = 0; i < kPlacesInCell; ++i) {
      const auto spread = [i](double irrational) { return std::fmod((i + 0.5) * irrational, 1); };
      const double in_cell =
          sinc(cell_width * spread(1.0 / kPlacesInCell) / 2) *
          sinc(sideband_width * spread(std::numbers::sqrt3) / 2) *
          kept_by_binning(totals.band_fraction * spread(std::numbers::phi) / 2, depth.taps);
      efficiencies_.push_back(std::pow(in_cell, cascades ? kShareOfLoss : 1) /
                              (1 + 2 * totals.mean_mismatch * spread(std::numbers::sqrt2)) /
                              std::sqrt(1 + 2 * prospects.higher_order_mismatch *
                                                std::pow(spread(std::numbers::e), 2)));
    }
  }

  double aimed_chance() const { return aimed_chance_; }

  // S is taken as normal, with the mean √2 a² strength and the variance 1 + skewness · S.
  double miss_chance(double amplitude) const {
    double sum = 0;
    for (const double efficiency : efficiencies_) {
      const double s = efficiency * std::numbers::sqrt2 * amplitude * amplitude * sums_.strength;
      sum += chance_above((s - level_) / std::sqrt(1 + sums_.skewness * s));
    }
    return sum / kPlacesInCell;
  }

 private:
  PairSums sums_;
  double level_ = 0;
  double aimed_chance_ = 0;
  // Each is the share of its S that a signal keeps in its nearest cell, at one place in the search.
  std::vector<double> efficiencies_;
};

}  // namespace

DetectionModel::DetectionModel(std::span<const Photon> photons, const SearchInfo& search)
    : harmonics_(search.harmonics), needed_h_(significant_h(search.summary)) {
  for (const Photon& photon : photons) {
    squared_weights_ += std::pow(photon.weight * search.summary.largest_weight / SS_MAX_WEIGHT, 2);
  }
}

Sensitivity DetectionModel::sensitivity(const Prospects& prospects) const {
  const Listing listing(prospects);
  const auto least_fraction = [&](Profile profile) {
    return root_in(kFractions, [&](double fraction) {
      double missed = 1;
      for (const u32 harmonic : harmonics_) {
        missed *=
            listing.miss_chance(fraction * harmonic_amplitude(profile, static_cast<int>(harmonic)));
      }
      const double significant =
          prospects.followed > 0 ? chance_to_reach(needed_h_, profile, fraction, squared_weights_)
                                 : 1;
      return (1 - missed) * significant - listing.aimed_chance();
    });
  };
  return {least_fraction(Profile::sinusoid), least_fraction(Profile::narrow),
          least_fraction(Profile::double_peak)};
}

double DetectionModel::least_amplitude(const Prospects& prospects) {
  const Listing listing(prospects);
  return root_in(kFractions, [&](double amplitude) {
    return 1 - listing.miss_chance(amplitude) - listing.aimed_chance();
  });
}

// A narrow pulse needs the least amplitude in any one harmonic, since all the others help.
double DetectionModel::significant_amplitude() const {
  return harmonic_amplitude(Profile::narrow, 1) * root_in(kFractions, [&](double fraction) {
           return chance_to_reach(needed_h_, Profile::narrow, fraction, squared_weights_) -
                  kAimedChance;
         });
}

double higher_order_mismatch(const SearchRequest& request, double span_seconds,
                             double window_seconds, double comb_width) {
  constexpr double kPi = std::numbers::pi;
  const double harmonic = std::ranges::max(request.harmonics);
  const Range f2 = request.f2.value_or(Range{}).times(harmonic);
  // The rms of the frequency about the best line, and of the lag.
  const double hertz = std::max(-f2.low, f2.high) * span_seconds * span_seconds / std::sqrt(720);
  const double by_f2 = std::pow(hertz * std::min(window_seconds, span_seconds / 2), 2) / 12;

  // An eccentricity adds a wave of this many turns, at twice the orbit's frequency.
  const double turns = harmonic * request.box[kF0].high * request.box[kA1].high *
                       request.eccentricity.value_or(0) / 2;
  const double by_eccentricity =
      turns * turns * std::min(std::pow(4 * kPi * comb_width, 2) / 24, 1.0);
  return 2 * kPi * kPi * (by_f2 + by_eccentricity);
}

}  // namespace spinseek
