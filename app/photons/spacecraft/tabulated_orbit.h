// Where the photons are too few to fit Fermi's orbit, the zenith method takes the orbit's radius
// and period from a table.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "app/photons/events.h"

namespace spinseek {

inline constexpr int kLastTabulatedDay = 60130;

class TabulatedOrbit {
 public:
  // Some photons allow two zeniths. Those that allow one trace the orbit, which decides for the
  // others. So pass every photon here first, in time order within each call. Throws InputError if
  // the angles are not those of Fermi's orbit.
  void learn(std::span<const Event> events);

  // Returns Fermi's geocentric position. The event's four angles must be finite.
  Vec3 metres(const Event& event);

 private:
  struct Anchor {
    Mjd time;
    Vec3 zenith;  // in the frame that precesses with the orbit
  };

  double node_radians(int day);
  double misfit(Vec3 zenith, Mjd time);

  // This keeps one zenith in each ten minutes, by that interval's number.
  std::map<int, Anchor> anchors_;
  std::map<int, double> nodes_;  // by day
};

}  // namespace spinseek
