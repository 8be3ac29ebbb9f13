// A field holds the photons around a source, sorted by energy band and then by their PSF.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "app/photons/weights/lat_psf.h"

namespace spinseek {

inline constexpr double kFieldDegrees = 5;  // no photon further out is fitted

// An offset is in degrees from the source, towards greater Galactic longitude and latitude.
struct Offset {
  double x = 0;
  double y = 0;
};

inline double squared_distance(Offset a, Offset b = {}) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

struct FieldPhoton {
  Offset offset;
  float energy_mev = 0;
  PsfType type = PsfType::any;
};

// The part of the sky that photons were taken from: the convex shape around them. Headers do not
// always say, and a wrong edge would pass for a source.
class Footprint {
 public:
  static constexpr int kBearings = 32;

  explicit Footprint(std::span<const FieldPhoton> photons);

  bool holds(Offset point) const;
  static Offset bearing(int number);

  // Where each ray from a point enters and leaves the part within `radius` of the source.
  struct Chord {
    double near = 0;
    double far = 0;
  };
  using Chords = std::array<Chord, kBearings>;
  Chords chords(Offset from, double radius) const;

 private:
  std::array<double, kBearings> reach_{};  // the furthest photon's distance along each bearing
};

// Returns the fraction of a point source's photons that land on these chords.
double contained(const Psf& psf, const Footprint::Chords& chords);

struct PsfGroup {
  double energy_mev = 0;
  PsfType type = PsfType::any;
  Psf psf;
  std::vector<Offset> photons;  // never empty
};

struct EnergyBand {
  double log_energy = 0;  // the mean of ln(E / MeV)
  double radius = 0;      // it holds only the photons so near the source
  std::vector<PsfGroup> groups;
};

struct Field {
  Footprint footprint;
  std::vector<EnergyBand> bands;  // four to a decade, rising, with none left out between

  // The photons are within kFieldDegrees, and there is at least one. A band with more than
  // `most_in_band` is thinned evenly.
  Field(std::span<const FieldPhoton> photons, std::size_t most_in_band);

  void tune(const PsfTuning& tuning);
};

// Whether the photons stop short where even a point source would send more, as after a cut by
// weight, or by an angle that depends on energy.
bool is_cut_by_weight(std::span<const FieldPhoton> photons, const Footprint& footprint);

}  // namespace spinseek
