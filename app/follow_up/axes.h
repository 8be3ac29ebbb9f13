// What a runner's offsets mean: the cascade's frame and units, and the way back to Parameters.
#pragma once

#include <array>
#include <numbers>
#include <span>

#include "app/space/search_info.h"
#include "kernels/backend/workload.h"

namespace spinseek::follow {

inline constexpr double kTwoPi = 2 * std::numbers::pi;

using AxisValues = std::array<double, SS_AXES>;

// The spin-downs of all the harmonics that are searched.
Range f1_of_signals(const SearchInfo& search);

// It is the same for every unit of a search.
class Axes {
 public:
  // `photons` are the screened and the faint ones, by arrival.
  Axes(const SearchInfo& search, const Workload& screen, std::span<const Photon> photons);

  const CascadeFrame& frame() const { return frame_; }
  // How far the box reaches along each axis, in its units. 0 if a runner may not move along it.
  const AxisValues& widths() const { return widths_; }

  // With no weight yet.
  StagePhoton stage_photon(const Photon& photon) const;
  // The turns of phase that a unit along each smooth axis adds.
  AxisValues slopes(const Photon& photon) const;
  // A photon's place in time, over 2^11.
  double place(const Photon& photon) const;
  // Its phase on a typical orbit.
  Turns orbit_phase(const Photon& photon) const;

  // Where a runner has got to, from its cell.
  Parameters moved(Parameters cell, const CascadeCandidate& candidate) const;

 private:
  double place_seconds() const;
  void move_orbit(Parameters& at, const CascadeCandidate& candidate, double hertz) const;

  CascadeFrame frame_{};
  AxisValues widths_{};
  Frequency spacing_;
  Range fb_;
};

}  // namespace spinseek::follow
