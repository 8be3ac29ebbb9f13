// The model is point sources on a smooth background. At each energy, the photons' density goes as
//
//   b(x) + Σ r_s psf(x - x_s),   b(x) = exp(a quadratic in x, plus strips),
//
// so r_s is a source's flux over the background's per square degree. Exposure cancels out of it.
#pragma once

#include <array>
#include <vector>

#include "app/photons/weights/field.h"

namespace spinseek {

inline constexpr int kQuadraticTerms = 5;
inline constexpr int kStrips = 5;
inline constexpr int kShapeTerms = kQuadraticTerms + kStrips;
using ShapeTerms = std::array<double, kShapeTerms>;

// The terms of ln b are x, y, x², xy and y², in units of 3°, and then Gaussian strips a degree
// apart along the Galactic plane, whose ridge is too sharp for a quadratic.
ShapeTerms shape_terms(Offset offset);

// Returns the prior's ln r, up to a constant: a pulsar's for source 0, and a blazar's for others.
double typical_log_ratio(std::size_t source, double log_energy);

struct BandModel {
  double log_energy = 0;
  double radius = 0;  // beyond it, the background is held at its value there
  ShapeTerms shape{};
  std::vector<double> log_ratios;  // for each source

  double background(Offset offset) const;
};

struct FieldModel {
  double latitude_degrees = 0;  // Galactic
  std::vector<Offset> sources;  // the first is ours, at 0
  std::vector<BandModel> bands;
  PsfTuning tuning;

  // The model starts with our source alone, faint, on an even background.
  FieldModel(const Field& field, double galactic_latitude_degrees);

  void add_source(Offset offset);

  // The chance that a photon is our source's, with the model interpolated between the bands.
  double probability(const FieldPhoton& photon) const;
};

// Points and areas, in square degrees, for a sum over the part of the sky that a band covers.
struct SkyPatch {
  Offset offset;
  double area = 0;
};
std::vector<SkyPatch> patches_of(const Footprint& footprint, const EnergyBand& band);

}  // namespace spinseek
