#include "app/plan/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/photons/simulation.h"
#include "app/plan/bisect.h"
#include "app/plan/significance.h"
#include "kernels/backend/pairing.h"
#include "kernels/backend/units.h"

namespace spinseek {
namespace {

// The model aims above nine in ten, to leave room for what it does not know of a source.
constexpr double kAimedChance = 0.96;
// Only the best of the peaks that are followed up go on to the longer windows.
constexpr double kUsefulShareOfFollowed = 0.25;
constexpr int kPlacesInCell = 64;
constexpr double kLargestFraction = 100;

double chance_above(double sigmas) { return std::erfc(sigmas / std::numbers::sqrt2) / 2; }

double sinc(double x) {
  return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

double squared_weight(const Photon& photon, const SearchSummary& summary) {
  return std::pow(photon.weight * summary.largest_weight / SS_MAX_WEIGHT, 2);
}

struct NoiseShape {
  double strength = 0;  // the root of the sum of (w_j w_k)² over pairs
  double skewness = 0;  // of S, from the triples of photons that all pair with each other
};

NoiseShape noise_shape(const UnitContents& unit) {
  const std::vector<Photon>& photons = unit.workload.photons;
  std::vector<double> squares{0};
  std::vector<double> fourths{0};
  for (const Photon& photon : photons) {
    const double square = squared_weight(photon, unit.search.summary);
    squares.push_back(squares.back() + square);
    fourths.push_back(fourths.back() + square * square);
  }
  double pairs = 0;
  double triples = 0;
  sweep_pairs(photons, unit.workload.window, [&](std::size_t j, std::size_t end) {
    const double own = squares[j + 1] - squares[j];
    const double partners = squares[end] - squares[j + 1];
    pairs += own * partners;
    triples += own * (partners * partners - (fourths[end] - fourths[j + 1])) / 2;
  });
  return {std::sqrt(pairs), std::max(12 * triples / std::pow(2 * pairs, 1.5), 1e-3)};
}

// The S that noise passes with this chance, for a χ² of that skewness (Wilson and Hilferty 1931).
double noise_level(double chance, double skewness) {
  const double sigmas = bisect({-5, 40}, [&](double x) { return chance_above(x) <= chance; });
  const double spread = skewness / 6;
  return 2 / skewness * (std::pow(1 - spread * spread + sigmas * spread, 3) - 1);
}

// The parts of its S that a signal keeps in its nearest cell, for places spread over the search.
std::vector<double> efficiencies(const UnitContents& unit, const BandLayout& layout) {
  double cells = 0;
  double mismatch = 0;
  double band_fraction = 0;
  for (const PlannedBand& band : layout.bands) {
    cells += band.cells();
    mismatch += band.cells() * band.mean_mismatch;
    band_fraction += band.cells() * (band.cells() / static_cast<double>(unit.workload.cells()));
  }
  const double cell_width = to_hertz(layout.step) * to_seconds(unit.workload.window);
  std::vector<double> kept;
  for (int i = 0; i < kPlacesInCell; ++i) {
    const auto spread = [i](double irrational) { return std::fmod((i + 0.5) * irrational, 1); };
    kept.push_back(sinc(cell_width * spread(1.0 / kPlacesInCell) / 2) *
                   sinc(band_fraction / cells * spread(std::numbers::phi) / 2) /
                   (1 + 2 * mismatch / cells * spread(std::numbers::sqrt2)));
  }
  return kept;
}

class DetectionModel {
 public:
  DetectionModel(const UnitContents& unit, const BandLayout& layout)
      : unit_(unit), noise_(noise_shape(unit)), efficiencies_(efficiencies(unit, layout)) {
    const SearchSummary& summary = unit.search.summary;
    needed_h_ = significant_h(summary);
    const double rank = std::max(kUsefulShareOfFollowed * unit.followed, 1.0);
    listed_s_ = noise_level(rank * unit.search.unit_count / summary.cells, noise_.skewness);
    for (const Photon& photon : all_photons(unit))
      squared_weights_ += squared_weight(photon, summary);
  }

  double pulsed_fraction(Profile profile) const {
    return bisect({0, kLargestFraction}, [&](double fraction) {
      return chance_of_listing(profile, fraction) * chance_of_significance(profile, fraction) >=
             kAimedChance;
    });
  }

 private:
  double chance_of_listing(Profile profile, double fraction) const {
    double missed = 1;
    for (const u32 harmonic : unit_.search.harmonics) {
      const double amplitude = fraction * harmonic_amplitude(profile, static_cast<int>(harmonic));
      double sum = 0;
      for (const double efficiency : efficiencies_) {
        const double s = efficiency * std::numbers::sqrt2 * amplitude * amplitude * noise_.strength;
        sum += chance_above((s - listed_s_) / std::sqrt(1 + noise_.skewness * s));
      }
      missed *= sum / kPlacesInCell;
    }
    return 1 - missed;
  }

  double chance_of_significance(Profile profile, double fraction) const {
    if (unit_.followed == 0) return 1;
    double power = 0;
    double best = 0;
    for (int m = 1; m <= static_cast<int>(SS_MAX_HARMONICS); ++m) {
      power += 2 * squared_weights_ * std::pow(fraction * harmonic_amplitude(profile, m), 2);
      best = std::max(best,
                      chance_above((needed_h_ - (power + 4 - 2 * m)) / (2 * std::sqrt(power + m))));
    }
    return best;
  }

  const UnitContents& unit_;
  NoiseShape noise_;
  std::vector<double> efficiencies_;
  double listed_s_ = 0;
  double needed_h_ = 0;
  double squared_weights_ = 0;
};

}  // namespace

Sensitivity sensitivity_of(const UnitContents& blank, const BandLayout& layout) {
  const DetectionModel model(blank, layout);
  return {model.pulsed_fraction(Profile::sinusoid), model.pulsed_fraction(Profile::narrow),
          model.pulsed_fraction(Profile::double_peak)};
}

}  // namespace spinseek
