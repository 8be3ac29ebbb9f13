#include "app/photons/weights/fitted_weights.h"

#include <fmt/core.h>
#include <algorithm>
#include "app/photons/weights/field_fit.h"

namespace spinseek {
namespace {

struct Knob {
  double PsfTuning::*value;
  double sigma;  // the prior's width
};
constexpr std::array<Knob, 3> kKnobs = {{{&PsfTuning::log_width, 0.12},
                                         {&PsfTuning::log_floor, 0.2},
                                         {&PsfTuning::log_core_odds, 0.8}}};
constexpr int kPasses = 3;

double log_probability(Field& field, FieldModel& model) {
  field.tune(model.tuning);
  double sum = fit_field(field, model);
  for (const Knob& knob : kKnobs) {
    const double sigmas = model.tuning.*knob.value / knob.sigma;
    sum -= sigmas * sigmas / 2;
  }
  return sum;
}

constexpr std::size_t kFewestPhotons = 100;
// A band is thinned to so many photons for the search for neighbours, and for the last fit.
constexpr std::size_t kMostForSearch = 6000;
constexpr std::size_t kMostForFit = 250000;

constexpr std::size_t kMostCatalogued = 12;
constexpr double kFurthestNeighbourDegrees = 8;
// A catalogue's nearest source within this angle is ours. Few of their error ellipses are larger.
constexpr double kSameSourceDegrees = 0.2;

Vec3 galactic_pole() { return direction_of(192.85948, 27.12825); }

SkyAxes galactic_axes(const SkyPosition& source) {
  const SkyAxes plain = sky_axes(source);
  const Vec3 east = cross(galactic_pole(), plain.toward);
  if (length(east) < 1e-6) return plain;
  return {normalised(east), cross(plain.toward, normalised(east)), plain.toward};
}

// The projection keeps the angle from the source, and the bearing.
Offset offset_of(Vec3 direction, const SkyAxes& source) {
  const double east = dot(direction, source.east);
  const double north = dot(direction, source.north);
  const double sine = std::sqrt(east * east + north * north);
  const double degrees = std::atan2(sine, dot(direction, source.toward)) / kRadiansPerDegree;
  return sine > 0 ? Offset{degrees * east / sine, degrees * north / sine} : Offset{degrees, 0};
}

// Returns the catalogue's sources that send the most photons to our source's position.
std::vector<Offset> chief_neighbours(std::span<const CatalogueSource> catalogue,
                                     const SkyAxes& source) {
  struct Neighbour {
    Offset offset;
    double glare = 0;
  };
  const Psf psf(500, PsfType::any);
  std::vector<Neighbour> near;
  for (const CatalogueSource& entry : catalogue) {
    const Offset offset = offset_of(sky_axes(entry.position).toward, source);
    if (squared_distance(offset) > kFurthestNeighbourDegrees * kFurthestNeighbourDegrees) continue;
    near.push_back({offset, entry.flux * psf.density(squared_distance(offset))});
  }
  const auto nearest = std::ranges::min_element(
      near, {}, [](const Neighbour& n) { return squared_distance(n.offset); });
  if (nearest != near.end() &&
      squared_distance(nearest->offset) < kSameSourceDegrees * kSameSourceDegrees) {
    near.erase(nearest);
  }
  std::ranges::stable_sort(near, std::greater(), &Neighbour::glare);
  std::vector<Offset> offsets(std::min(near.size(), kMostCatalogued));
  for (std::size_t n = 0; n < offsets.size(); ++n) offsets[n] = near[n].offset;
  return offsets;
}

std::string obstacle_in(std::span<const FieldPhoton> near) {
  if (near.size() < kFewestPhotons) {
    return fmt::format("it has under {} photons within {} degrees of the source", kFewestPhotons,
                       kFieldDegrees);
  }
  const Footprint footprint(near);
  if (!footprint.holds({})) return "its photons do not surround the source";
  if (is_cut_by_weight(near, footprint)) {
    return "its photons have been cut by weight, or by an angle that depends on energy";
  }
  return "";
}

}  // namespace

// Each parameter in turn moves to the top of a parabola through three fits.
void tune_psf(Field& field, FieldModel& model) {
  double best = log_probability(field, model);
  for (int pass = 0; pass < kPasses; ++pass) {
    const double before = best;
    for (const Knob& knob : kKnobs) {
      const FieldModel start = model;
      const auto tried_at = [&](double sigmas) {
        FieldModel tried = start;
        tried.tuning.*knob.value += sigmas * knob.sigma;
        const double reached = log_probability(field, tried);
        if (reached > best) {
          best = reached;
          model = std::move(tried);
        }
        return reached;
      };
      const double middle = best;
      const double below = tried_at(-0.5);
      const double above = tried_at(0.5);
      const double curvature = 2 * middle - below - above;
      if (curvature > 0) tried_at(std::clamp((above - below) / (4 * curvature), -2.0, 2.0));
    }
    if (best < before + 1) break;
  }
  field.tune(model.tuning);
}

WeightFit fit_weights(std::span<Event> events, const SkyPosition& source,
                      std::span<const CatalogueSource> catalogue) {
  const SkyAxes axes = galactic_axes(source);
  const auto photon_of = [&axes](const Event& event) {
    return FieldPhoton{offset_of(direction_of(event.ra_degrees, event.dec_degrees), axes),
                       event.energy_mev, event.psf_type};
  };
  std::vector<FieldPhoton> near;
  for (const Event& event : events) {
    const FieldPhoton photon = photon_of(event);
    if (squared_distance(photon.offset) <= kFieldDegrees * kFieldDegrees) near.push_back(photon);
  }
  WeightFit fit{obstacle_in(near)};
  if (!fit.obstacle.empty()) return fit;

  Field sample(near, kMostForSearch);
  FieldModel model(sample, 90 - angle_radians(galactic_pole(), axes.toward) / kRadiansPerDegree);
  for (const Offset neighbour : chief_neighbours(catalogue, axes)) model.add_source(neighbour);
  fit.catalogued_neighbours = model.sources.size() - 1;
  fit_with_neighbours(sample, model);
  fit.found_neighbours = model.sources.size() - 1 - fit.catalogued_neighbours;
  tune_psf(sample, model);
  Field whole(near, kMostForFit);
  whole.tune(model.tuning);
  fit_field(whole, model);

  double squares = 0;
  for (Event& event : events) {
    const double weight = model.probability(photon_of(event));
    event.weight = static_cast<float>(weight);
    fit.source_photons += weight;
    squares += weight * weight;
  }
  fit.sigmas = std::sqrt(squares);
  return fit;
}

}  // namespace spinseek
