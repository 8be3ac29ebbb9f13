// The cascade's frame and units, which give a candidate's offsets their meaning in Parameters.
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

// The axes are the same for every unit of a search.
class Axes {
 public:
  // `photons` are the screened and the faint ones, by arrival.
  Axes(const SearchInfo& search, const Workload& screen, std::span<const Photon> photons);

  const CascadeFrame& frame() const { return frame_; }
  // Gives the box's width along each axis, in its units, or 0 where a candidate may not move.
  const AxisValues& widths() const { return widths_; }

  // The caller sets the weight.
  StagePhoton stage_photon(const Photon& photon) const;
  // The turns of phase that a unit along each smooth axis adds.
  AxisValues slopes(const Photon& photon) const;
  // A photon's place in time, over 2^11.
  double place(const Photon& photon) const;
  // Its phase on a typical orbit.
  Turns orbit_phase(const Photon& photon) const;

  // Returns the parameters that a candidate has reached from its cell.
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
