// Finds Fermi's position without a spacecraft file. Each photon's angles allow one or two zeniths.
// An orbit that is fitted to a few days of them picks one, and its period gives the radius.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "app/photons/spacecraft/orbit_fit.h"
#include "app/photons/spacecraft/tabulated_orbit.h"

namespace spinseek {

class ZenithTrack {
 public:
  // Pass every photon here first, in time order within each call. Throws InputError if the angles
  // are not those of Fermi's orbit.
  void learn(std::span<const Event> events);

  struct Place {
    Vec3 metres;              // from the Earth's centre
    bool is_guessed = false;  // neither a fit nor the table knows the radius
  };
  // The event's four angles must be finite.
  Place place(const Event& event);

 private:
  std::vector<ZenithFix> fixes_near(int block) const;
  const std::optional<FittedOrbit>& orbit_of(int block);

  TabulatedOrbit table_;
  std::map<int, ZenithFix> fixes_;  // one in each ten minutes, by that interval's number
  std::map<int, std::optional<FittedOrbit>> orbits_;  // by block of days
};

}  // namespace spinseek
