// The axes along which the cascade moves a candidate: the columns of its design matrix, and what
// its offsets mean in Parameters.
#pragma once

#include <array>
#include <numbers>
#include <span>

#include "app/space/search_info.h"
#include "kernels/backend/workload.h"

namespace spinseek::follow {

inline constexpr double kTwoPi = 2 * std::numbers::pi;

enum Axis : std::uint8_t {
  kAlongFrequency,  // at the middle of the photons' span
  kAlongF1,
  kAlongEast,
  kAlongNorth,
  kAlongSideband,  // whole orbital frequencies, which a comb hardly tells apart
  kAlongSine,      // of the template's orbital phase
  kAlongCosine,
  kAlongDrift,  // that cosine, times a photon's place in time
};

using AxisValues = std::array<double, SS_MAX_AXES>;

// The spin-downs of all the harmonics that are searched.
Range f1_of_signals(const SearchInfo& search);

// The axes are the same for every unit of a search.
class Axes {
 public:
  // `photons` are the screened and the faint ones, by arrival.
  Axes(const SearchInfo& search, const Workload& screen, std::span<const Photon> photons);

  const StageDesign& design() const { return design_; }
  // Gives the box's width along each axis, in its units, or 0 where a candidate may not move.
  const AxisValues& widths() const { return widths_; }

  // Gives the turns of phase that a unit along each axis adds, before its wave.
  AxisValues tables(const Photon& photon) const;

  // Returns the parameters that a candidate has reached from its cell.
  Parameters moved(Parameters cell, const CascadeCandidate& candidate) const;

 private:
  void move_orbit(Parameters& at, const CascadeCandidate& candidate, double hertz) const;

  StageDesign design_{};
  AxisValues widths_{};
  Ticks middle_;
  double half_span_;  // in seconds
  double frequency_unit_;
  double f1_unit_;
  Frequency spacing_;
  Range fb_;
};

}  // namespace spinseek::follow
