// The axes along which the cascade moves a candidate: the columns of its design matrix, and what
// its offsets mean.
#pragma once

#include <array>
#include <numbers>
#include <span>
#include <vector>

#include "app/follow_up/phase.h"
#include "app/space/method.h"

namespace spinseek::follow {

inline constexpr double kTwoPi = 2 * std::numbers::pi;

enum Axis : std::uint8_t {
  kAlongFrequency,  // at the middle of the photons' span
  kAlongF1,
  kAlongEast,
  kAlongNorth,
  kAlongSideband,  // whole orbital frequencies, which a comb hardly tells apart
  kAlongF2,
  kAlongSine,  // of the template's orbital phase
  kAlongCosine,
  kAlongDrift,  // that cosine, times a photon's place in time
  kAlongEps1,
  kAlongEps2,
  kAlongWander,  // and one more for each further term
  kAxisCount = kAlongWander + kWanderTerms,
  kAlongNothing = kAxisCount
};

using AxisValues = std::array<double, SS_MAX_AXES>;

// The F1 or the F2 of all the harmonics that are searched.
Range of_signals(Range of_spin, const SearchInfo& search);

// Returns the axis of each column. There may be more than SS_MAX_AXES, which no cascade can have.
std::vector<Axis> columns_for(const Box& box, bool has_comb, const FurtherAxes& further);

// The axes are the same for every unit of an era.
class Axes {
 public:
  // `photons` are the screened and the faint ones, by arrival.
  Axes(const SearchInfo& search, const Workload& screen, const FurtherAxes& further,
       std::span<const Photon> photons);

  const StageDesign& design() const { return design_; }
  Axis axis_of(std::size_t column) const { return columns_[column]; }
  // Gives how far a candidate may move along a column, in its units. It may be 0.
  double width(std::size_t column) const { return widths_[columns_[column]]; }

  // Gives the turns of phase that a unit along each column adds, before its wave.
  AxisValues tables(const Photon& photon) const;

  // Returns the point that a candidate has reached from its cell.
  Point moved(const Parameters& cell, const CascadeCandidate& candidate) const;

 private:
  using ByAxis = std::array<double, kAxisCount + 1>;

  void move_orbit(Point& at, const ByAxis& offsets, double hertz) const;

  std::vector<Axis> columns_;
  StageDesign design_{};
  ByAxis widths_{};
  WanderBasis basis_;
  double frequency_unit_;
  double f1_unit_;
  Frequency spacing_;
  Range fb_;
};

}  // namespace spinseek::follow
