#include "app/photons/weights/field_fit.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace spinseek {
namespace {

constexpr int kMostFound = 8;
constexpr double kGridDegrees = 0.25;
constexpr int kGridSteps = 16;  // each way
// Nearer to a known source, an excess is likelier to be an error of its position or of the PSF.
constexpr double kNearestDegrees = 0.35;
constexpr double kLeastSigmas = 3.5;
constexpr double kLeastGain = 12.5;  // in log likelihood: the LAT catalogues' TS of 25
// Below these energies the PSF is too wide to locate a source, and above them too narrow for the
// grid.
constexpr double kLowestNeighbourMev = 300;
constexpr double kHighestNeighbourMev = 10000;

// The model without one of its sources, against which a source can be tried at any place.
class Remainder {
 public:
  Remainder(const Field& field, const FieldModel& model, std::optional<std::size_t> without)
      : field_(field) {
    for (std::size_t b = 0; b < field.bands.size(); ++b) {
      const double energy_mev = std::exp(field.bands[b].log_energy);
      if (energy_mev > kLowestNeighbourMev && energy_mev < kHighestNeighbourMev)
        add_band(b, model, without);
    }
  }

  // The excess at a place, in standard deviations.
  double sigmas(Offset place) const {
    double excess = 0;
    double variance = 0;
    for_each_share(
        place,
        [&](double share) {
          excess += share;
          variance += share * share;
        },
        [&](double count, double share) { excess -= count * share; });
    return variance > 0 ? excess / std::sqrt(variance) : 0;
  }

  // Returns what a source at this place adds to the log likelihood.
  double gain(Offset place) const {
    double sum = 0;
    for_each_share(
        place, [&](double share) { sum += std::log1p(share); },
        [&](double count, double share) { sum -= count * std::log1p(share); });
    return sum;
  }

 private:
  // These hold the tried source's r over the remainder's density at each photon, and over its
  // total.
  struct Group {
    std::vector<double> per_density;
    double per_total = 0;
  };
  struct Band {
    const EnergyBand* photons;
    std::vector<Group> groups;
  };

  void add_band(std::size_t b, const FieldModel& model, std::optional<std::size_t> without) {
    const EnergyBand& band = field_.bands[b];
    const BandModel& fitted = model.bands[b];
    const double tried = without ? std::exp(fitted.log_ratios[*without]) : 1;
    double background = 0;
    for (const SkyPatch& patch : patches_of(field_.footprint, band)) {
      background += patch.area * fitted.background(patch.offset);
    }
    bands_.push_back({&band, {}});
    for (const PsfGroup& group : band.groups) {
      std::vector<double> densities;
      densities.reserve(group.photons.size());
      for (const Offset photon : group.photons) densities.push_back(fitted.background(photon));
      double total = background;
      for (std::size_t s = 0; s < model.sources.size(); ++s) {
        if (s == without) continue;
        const double ratio = std::exp(fitted.log_ratios[s]);
        total +=
            ratio * contained(group.psf, field_.footprint.chords(model.sources[s], band.radius));
        for (std::size_t j = 0; j < densities.size(); ++j) {
          densities[j] +=
              ratio * group.psf.density(squared_distance(group.photons[j], model.sources[s]));
        }
      }
      for (double& density : densities) density = tried / density;
      bands_.back().groups.push_back({std::move(densities), tried / total});
    }
  }

  // Gives the tried source's share beside the remainder, at each photon and over each group.
  template <class AtPhoton, class OverGroup>
  void for_each_share(Offset place, AtPhoton at_photon, OverGroup over_group) const {
    for (const Band& band : bands_) {
      const Footprint::Chords chords = field_.footprint.chords(place, band.photons->radius);
      for (std::size_t g = 0; g < band.groups.size(); ++g) {
        const auto& [energy_mev, type, psf, photons] = band.photons->groups[g];
        for (std::size_t j = 0; j < photons.size(); ++j) {
          at_photon(psf.density(squared_distance(photons[j], place)) *
                    band.groups[g].per_density[j]);
        }
        over_group(static_cast<double>(photons.size()),
                   contained(psf, chords) * band.groups[g].per_total);
      }
    }
  }

  const Field& field_;
  std::vector<Band> bands_;
};

bool is_clear(Offset place, std::span<const Offset> sources) {
  return std::ranges::all_of(sources, [place](Offset source) {
    return squared_distance(place, source) >= kNearestDegrees * kNearestDegrees;
  });
}

std::optional<Offset> strongest_excess(const Field& field, const FieldModel& model) {
  const Remainder remainder(field, model, std::nullopt);
  std::optional<Offset> best;
  double most = kLeastSigmas;
  for (int i = -kGridSteps; i <= kGridSteps; ++i) {
    for (int j = -kGridSteps; j <= kGridSteps; ++j) {
      const Offset place{i * kGridDegrees, j * kGridDegrees};
      if (i * i + j * j > kGridSteps * kGridSteps || !field.footprint.holds(place) ||
          !is_clear(place, model.sources))
        continue;
      if (const double sigmas = remainder.sigmas(place); sigmas > most) {
        most = sigmas;
        best = place;
      }
    }
  }
  return best;
}

// Walks a source uphill in ever smaller steps. It may leave the footprint, but not come near ours.
void centre(const Field& field, FieldModel& model, std::size_t source) {
  constexpr int kMostSteps = 20;
  const Remainder remainder(field, model, source);
  Offset& place = model.sources[source];
  double most = remainder.gain(place);
  double step = kGridDegrees / 2;
  for (int steps = 0; steps < kMostSteps && step > 0.005; ++steps) {
    const double before = most;
    for (const Offset move : {Offset{step, 0}, {-step, 0}, {0, step}, {0, -step}}) {
      const Offset tried{place.x + move.x, place.y + move.y};
      if (!is_clear(tried, std::span(model.sources).first(1))) continue;
      if (const double gain = remainder.gain(tried); gain > most) {
        most = gain;
        place = tried;
      }
    }
    if (most == before) step /= 3;
  }
}

}  // namespace

void fit_with_neighbours(const Field& field, FieldModel& model) {
  const std::size_t known = model.sources.size();
  double best = fit_field(field, model);
  for (int found = 0; found < kMostFound; ++found) {
    const std::optional<Offset> place = strongest_excess(field, model);
    if (!place) break;
    FieldModel tried = model;
    tried.add_source(*place);
    fit_field(field, tried);
    centre(field, tried, tried.sources.size() - 1);
    const double reached = fit_field(field, tried);
    if (reached < best + kLeastGain) break;
    best = reached;
    model = std::move(tried);
  }
  for (std::size_t s = known; s < model.sources.size(); ++s) centre(field, model, s);
}

}  // namespace spinseek
