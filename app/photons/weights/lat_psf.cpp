#include "app/photons/weights/lat_psf.h"

#include <array>
#include <cmath>
#include <numbers>

namespace spinseek {
namespace {

// σ² = (at_gev · (E / 1 GeV)^-index)² + floor², in degrees.
struct Width {
  double at_gev;
  double index;
  double floor;

  double squared(double log_gev, const PsfTuning& tuning) const {
    return at_gev * at_gev * std::exp(2 * (tuning.log_width - index * log_gev)) +
           floor * floor * std::exp(2 * tuning.log_floor);
  }
};

struct Shape {
  Width core;
  Width tail;
  double core_share;
};

// These are fitted to the P8R3_SOURCE_V3 response, averaged over inclination by effective area.
// From 100 MeV to 30 GeV, the 68% radii are within 9% of its own, and the 95% radii within 27%.
constexpr std::array<Shape, kPsfTypes> kShapes = {{
    {{0.446, 1.09, 0.0553}, {0.696, 0.571, 0.121}, 0.254},
    {{0.555, 0.82, 0.07}, {0.231, 0.837, 0.0266}, 0.486},
    {{0.372, 0.868, 0.0391}, {0.171, 0.791, 0.0179}, 0.575},
    {{0.24, 0.838, 0.0166}, {0.107, 0.885, 0.025}, 0.754},
    {{0.204, 0.836, 0.0184}, {0.32, 0.821, 0.0458}, 0.55},
    {{0.367, 0.892, 0.038}, {0.645, 0.684, 0.113}, 0.556},
    {{0.241, 0.848, 0.024}, {0.488, 0.763, 0.0705}, 0.534},
}};

}  // namespace

// The constants are fitted to the offsets of known pulsars from their sources in 4FGL.
double lat_error_arcseconds(double squared_weights) {
  constexpr double kSystematic = 40;
  constexpr double kOfOnePhoton = 4000;
  constexpr double kLargest = 600;
  return std::min(std::hypot(kSystematic, kOfOnePhoton / std::sqrt(squared_weights)), kLargest);
}

PsfType psf_type_of(std::uint32_t event_type) {
  for (int quartile = 0; quartile < 4; ++quartile) {
    if ((event_type & 4U << quartile) != 0) return static_cast<PsfType>(quartile);
  }
  if ((event_type & 1) != 0) return PsfType::front;
  return (event_type & 2) != 0 ? PsfType::back : PsfType::any;
}

Psf::Psf(double energy_mev, PsfType type, const PsfTuning& tuning) {
  const Shape& shape = kShapes.at(static_cast<std::size_t>(type));
  const double log_gev = std::log(energy_mev / 1000);
  core_share_ = shape.core_share /
                (shape.core_share + (1 - shape.core_share) * std::exp(-tuning.log_core_odds));
  core_scale_ = 1 / (8 * shape.core.squared(log_gev, tuning));
  tail_scale_ = 1 / (4 * shape.tail.squared(log_gev, tuning));
  core_peak_ = core_share_ * 3 * core_scale_ / std::numbers::pi;
  tail_peak_ = (1 - core_share_) * tail_scale_ / std::numbers::pi;
}

double Psf::contained(double degrees) const {
  const double core = 1 / (1 + degrees * degrees * core_scale_);
  const double tail = 1 / (1 + degrees * degrees * tail_scale_);
  return 1 - core_share_ * core * core * core - (1 - core_share_) * tail;
}

}  // namespace spinseek
