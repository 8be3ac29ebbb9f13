// The zenith method with the orbit's radius and period from a table. It serves photons that are too
// few to fit the orbit, and searches that release 0.1 began, so its bits must not change.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "app/photons/events.h"

namespace spinseek {

inline constexpr int kLastTabulatedDay = 60130;

class TabulatedOrbit {
 public:
  // Some triangles have two solutions. Those with one show the orbit, which settles the
  // others; so first show every photon, in time order within each call. Throws InputError if the
  // angles are not those of Fermi's orbit.
  void learn(std::span<const Event> events);

  // From the Earth's centre. The event's four angles must be finite.
  Vec3 metres(const Event& event);

 private:
  struct Anchor {
    Mjd time;
    Vec3 zenith;  // with the plane's turning taken out
  };

  double node_radians(int day);
  double misfit(Vec3 zenith, Mjd time);

  // One zenith in each ten minutes, by that interval's number.
  std::map<int, Anchor> anchors_;
  std::map<int, double> nodes_;  // by day
};

}  // namespace spinseek
