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
constexpr std::size_t kPlacesInCell = DrawnPulsars::kAll;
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
  Listing(const Prospects& prospects, Clocks clocks) : sums_(prospects.sums) {
    const CascadeDesign& cascade = prospects.cascade;
    const double entry = cascade.stages.empty() ? 0 : prospects.depth.cascade;
    const BandTotals& totals = prospects.totals;
    const double rank = std::max(kUsefulShareOfFollowed * prospects.followed, 1.0);
    level_ = noise_level(rank / totals.cells, sums_.skewness);
    // After a short cascade, a pulsar must still stand out among the candidates that remain.
    const double by_cascade = std::max(entry, 1.3 * level_ / std::sqrt(cascade.growth));
    const bool cascades = entry > 0 && by_cascade < level_;
    if (cascades) level_ = by_cascade;
    aimed_chance_ = cascades ? kAimedChanceWithCascade : kAimedChance;

    const Depth& depth = prospects.depth;
    const double cell_width = sums_.width / depth.oversample;
    const double sideband_width = depth.oversample * depth.comb < 1 ? cell_width : 0;
    const Hold screen = hold_of(depth, sums_);
    for (std::size_t i = 0; i < kPlacesInCell; ++i) {
      const auto spread = [i](double irrational) {
        return std::fmod((static_cast<double>(i) + 0.5) * irrational, 1);
      };
      const double kept =
          clocks == Clocks::perfect
              ? 1
              : std::min(prospects.pulsars.kept(i, screen),
                         prospects.pulsars.kept(i, cascade.last_hold) / kLeastKeptByStages);
      const double in_cell =
          sinc(cell_width * spread(1.0 / kPlacesInCell) / 2) *
          sinc(sideband_width * spread(std::numbers::sqrt3) / 2) *
          kept_by_binning(totals.band_fraction * spread(std::numbers::phi) / 2, depth.taps);
      efficiencies_.push_back(std::pow(in_cell, cascades ? kShareOfLoss : 1) /
                              (1 + 2 * totals.mean_mismatch * spread(std::numbers::sqrt2)));
      kept_.push_back(kept);
    }
  }

  double aimed_chance() const { return aimed_chance_; }

  // S is taken as normal, with the mean √2 a² strength and the variance 1 + skewness · S.
  // Each harmonic of a pulsar lies at a place of its own.
  double miss_chance(std::size_t pulsar, u32 harmonic, double amplitude) const {
    const double efficiency =
        kept_[pulsar] * efficiencies_[(pulsar + 23 * (harmonic - 1)) % kPlacesInCell];
    const double s = efficiency * std::numbers::sqrt2 * amplitude * amplitude * sums_.strength;
    return chance_above((s - level_) / std::sqrt(1 + sums_.skewness * s));
  }

 private:
  PairSums sums_;
  double level_ = 0;
  double aimed_chance_ = 0;
  // Each is the share of its S that a signal keeps in its nearest cell, at one place in the search.
  std::vector<double> efficiencies_;
  std::vector<double> kept_;  // by each drawn pulsar, for its clock
};

}  // namespace

DetectionModel::DetectionModel(std::span<const Photon> photons, const SearchInfo& search)
    : harmonics_(search.harmonics),
      needed_h_(significant_h(search.summary)),
      needed_loose_h_(significant_loose_h(search)) {
  for (const Photon& photon : photons) {
    squared_weights_ += std::pow(photon.weight * search.summary.largest_weight / SS_MAX_WEIGHT, 2);
  }
}

// A pulsar becomes significant by its H under a steady model, or under one whose wander is free.
Sensitivity DetectionModel::sensitivity(const Prospects& prospects, Clocks clocks) const {
  const Listing listing(prospects, clocks);
  const DrawnPulsars& pulsars = prospects.pulsars;
  const double in_era = era_share(prospects.depth.eras) * squared_weights_;
  const auto chance_to_prove = [&](std::size_t i, Profile profile, double fraction) {
    if (clocks == Clocks::perfect) return chance_to_reach(needed_h_, profile, fraction, in_era);
    // H goes as the share that is kept, so one model is the better at any fraction.
    const double plain = pulsars.unbroken(i) == 1 ? pulsars.kept_coherently(i, 0) : 0;
    const double loose = pulsars.unbroken(i) * pulsars.kept_coherently(i, kWanderTerms);
    return plain / needed_h_ > loose / needed_loose_h_
               ? chance_to_reach(needed_h_, profile, fraction, plain * in_era)
               : chance_to_reach(needed_loose_h_, profile, fraction, loose * in_era);
  };
  const auto least_fraction = [&](Profile profile) {
    return root_in(kFractions, [&](double fraction) {
      double found = 0;
      double proven = 1;
      for (std::size_t i = 0; i < kPlacesInCell; ++i) {
        double missed = 1;
        for (const u32 harmonic : harmonics_) {
          missed *= listing.miss_chance(
              i, harmonic, fraction * harmonic_amplitude(profile, static_cast<int>(harmonic)));
        }
        if (prospects.followed > 0 && (i == 0 || clocks == Clocks::real))
          proven = chance_to_prove(i, profile, fraction);
        found += (1 - missed) * proven / kPlacesInCell;
      }
      return found - listing.aimed_chance();
    });
  };
  return {least_fraction(Profile::sinusoid), least_fraction(Profile::narrow),
          least_fraction(Profile::double_peak)};
}

double DetectionModel::least_amplitude(const Prospects& prospects, Clocks clocks) {
  const Listing listing(prospects, clocks);
  return root_in(kFractions, [&](double amplitude) {
    double missed = 0;
    for (std::size_t i = 0; i < kPlacesInCell; ++i) missed += listing.miss_chance(i, 1, amplitude);
    return 1 - missed / kPlacesInCell - listing.aimed_chance();
  });
}

double DetectionModel::typical_amplitude(const Prospects& prospects) {
  const DrawnPulsars& pulsars = prospects.pulsars;
  const double kept =
      std::min(pulsars.typically_kept(pulsars.as_felt(hold_of(prospects.depth, prospects.sums))),
               pulsars.typically_kept(prospects.cascade.last_hold) / kLeastKeptByStages);
  return least_amplitude(prospects, Clocks::perfect) / std::sqrt(kept);
}

// A narrow pulse needs the least amplitude in any one harmonic, since all the others help.
double DetectionModel::significant_amplitude() const {
  return harmonic_amplitude(Profile::narrow, 1) * root_in(kFractions, [&](double fraction) {
           return chance_to_reach(needed_h_, Profile::narrow, fraction, squared_weights_) -
                  kAimedChance;
         });
}

}  // namespace spinseek
