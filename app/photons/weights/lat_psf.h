// The LAT's point-spread function, by energy and event type.
#pragma once

#include <cstdint>

namespace spinseek {

// A type is a quartile of direction quality, from worst to best, or else where the photon
// converted.
enum class PsfType : std::uint8_t { psf0, psf1, psf2, psf3, front, back, any };
inline constexpr int kPsfTypes = 7;

// Decodes the flags in an FT1 file's EVENT_TYPE.
PsfType psf_type_of(std::uint32_t event_type);

// Returns the radius of a circle about a catalogue's position that holds the source about nineteen
// times in twenty, for photons with this Σw².
double lat_error_arcseconds(double squared_weights);

// These are the logarithms of factors on the SOURCE class's PSF.
struct PsfTuning {
  double log_width = 0;      // scales the width that shrinks with energy
  double log_floor = 0;      // scales the width that is left at high energies
  double log_core_odds = 0;  // scales the core's share against the tail's
};

// The PSF is a core and a tail. Each is a King function, (1 - 1/γ) / 2πσ² · (1 + θ² / 2γσ²)^-γ,
// with γ = 4 and 2. Angles are in degrees, and the sky is taken as flat.
class Psf {
 public:
  Psf(double energy_mev, PsfType type, const PsfTuning& tuning = {});

  // The density is per square degree.
  double density(double squared_degrees) const {
    const double core = 1 / (1 + squared_degrees * core_scale_);
    const double tail = 1 / (1 + squared_degrees * tail_scale_);
    return core_peak_ * (core * core) * (core * core) + tail_peak_ * tail * tail;
  }
  // Returns the fraction of the photons that land within this angle.
  double contained(double degrees) const;

 private:
  double core_share_;
  double core_scale_;  // 1 / 2γσ²
  double tail_scale_;
  double core_peak_;
  double tail_peak_;
};

}  // namespace spinseek
