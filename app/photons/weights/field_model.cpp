#include "app/photons/weights/field_model.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace spinseek {

ShapeTerms shape_terms(Offset offset) {
  const double x = offset.x / 3;
  const double y = offset.y / 3;
  ShapeTerms terms = {x, y, x * x, x * y, y * y};
  for (int strip = 0; strip < kStrips; ++strip) {
    constexpr double kStripSigmaDegrees = 0.65;
    const double widths = (offset.y - strip + (kStrips - 1) / 2.0) / kStripSigmaDegrees;
    terms[kQuadraticTerms + strip] = std::exp(-widths * widths / 2);
  }
  return terms;
}

// A pulsar is harder than the Galaxy's glow up to a few GeV, and then cuts off. Most other sources
// are about as hard as the glow.
double typical_log_ratio(std::size_t source, double log_energy) {
  if (source > 0) return 0;
  const double gev = std::exp(log_energy) / 1000;
  return 0.65 * std::log(gev) - 1.6 * std::log1p(gev / 4);
}

double BandModel::background(Offset offset) const {
  const double shrink = std::max(1.0, std::sqrt(squared_distance(offset)) / radius);
  const ShapeTerms terms = shape_terms({offset.x / shrink, offset.y / shrink});
  return std::exp(std::inner_product(terms.begin(), terms.end(), shape.begin(), 0.0));
}

FieldModel::FieldModel(const Field& field, double galactic_latitude_degrees)
    : latitude_degrees(galactic_latitude_degrees) {
  for (const EnergyBand& band : field.bands)
    bands.push_back({band.log_energy, band.radius, {}, {}});
  add_source({});
}

void FieldModel::add_source(Offset offset) {
  sources.push_back(offset);
  for (BandModel& band : bands)
    band.log_ratios.push_back(typical_log_ratio(sources.size() - 1, band.log_energy));
}

double FieldModel::probability(const FieldPhoton& photon) const {
  const double log_energy = std::log(photon.energy_mev);
  std::size_t upper = std::min<std::size_t>(1, bands.size() - 1);
  while (upper + 1 < bands.size() && bands[upper].log_energy < log_energy) ++upper;
  const BandModel& high = bands[upper];
  const BandModel& low = bands[upper > 0 ? upper - 1 : 0];
  const double gap = high.log_energy - low.log_energy;
  const double u = gap > 0 ? std::clamp((log_energy - low.log_energy) / gap, -0.5, 1.5) : 0;

  const Psf psf(photon.energy_mev, photon.type, tuning);
  const auto density = [&](std::size_t s) {
    return std::exp(std::lerp(low.log_ratios[s], high.log_ratios[s], u)) *
           psf.density(squared_distance(photon.offset, sources[s]));
  };
  double others = (u < 0.5 ? low : high).background(photon.offset);
  for (std::size_t s = 1; s < sources.size(); ++s) others += density(s);
  const double ours = density(0);
  return ours / (ours + others);
}

// Each bearing gets the eight points of Gauss-Legendre quadrature.
std::vector<SkyPatch> patches_of(const Footprint& footprint, const EnergyBand& band) {
  constexpr std::array<std::array<double, 2>, 4> kHalfRule = {{{0.1834346425, 0.3626837834},
                                                               {0.5255324099, 0.3137066459},
                                                               {0.7966664774, 0.2223810345},
                                                               {0.9602898565, 0.1012285363}}};
  std::vector<SkyPatch> patches;
  const Footprint::Chords chords = footprint.chords({}, band.radius);
  for (int n = 0; n < Footprint::kBearings; ++n) {
    const Offset direction = Footprint::bearing(n);
    const double half = chords[n].far / 2;
    for (const auto& [place, weight] : kHalfRule) {
      for (const double radius : {half * (1 - place), half * (1 + place)}) {
        patches.push_back({{radius * direction.x, radius * direction.y},
                           weight * half * radius * 2 * std::numbers::pi / Footprint::kBearings});
      }
    }
  }
  return patches;
}

}  // namespace spinseek
