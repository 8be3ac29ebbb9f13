// A pulsar's position, spin and orbit: from a photon's arrival at the barycentre to its phase.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "app/timing/mjd.h"
#include "app/timing/orbit.h"
#include "app/timing/sky.h"
#include "app/timing/solar_system.h"

namespace spinseek {

// Timing noise as a table of dates and offsets: tempo2's IFUNC terms.
struct OffsetTable {
  // The numbers are those of SIFUNC.
  enum class Interpolation { steps = 0, sinc = 1, linear = 2 };
  struct Point {
    Mjd date;
    double seconds = 0;
  };

  Interpolation interpolation = Interpolation::linear;
  std::vector<Point> points;  // by date, no two alike; for sinc at least two, evenly spaced

  // Steps and lines hold their first and last values beyond the table.
  double at(Mjd time) const;
};

inline double fraction_of_turn(double turns) {
  const double fraction = turns - std::floor(turns);
  return fraction < 1 ? fraction : 0;
}

struct Glitch {
  Mjd epoch;
  std::array<double, 4> steps{};  // in phase (turns), F0, F1 and F2
  double decaying_hertz = 0;
  double decay_seconds = 0;

  // The turns that it has added so many seconds later.
  double turns_after(double since) const;
};

// Phase 0 as a radio pulse's arrival at an observatory. The time at which that reaches the
// barycentre depends on the position.
struct RadioReference {
  std::vector<std::string> lines;      // TZRMJD, TZRSITE and TZRFRQ, as the par file has them
  std::optional<Detection> detection;  // unless we do not know the site
  double delay_seconds = 0;            // of the radio pulse behind the photons
};

struct ParSource;

struct TimingModel {
  std::string name;
  std::optional<SkyPosition> position;
  Mjd epoch;                 // PEPOCH
  std::vector<double> spin;  // F0 in Hz, then its derivatives; empty if unknown
  std::optional<Orbit> orbit;
  std::vector<Glitch> glitches;
  Waves phase_waves;        // WAVE terms, in seconds of spin
  Waves delay_waves;        // WaveX terms, in seconds of delay
  OffsetTable phase_table;  // IFUNC terms, in seconds of spin

  // START and FINISH: the span of the data that it was fitted to.
  std::optional<Mjd> start;
  std::optional<Mjd> finish;

  // This arrival has phase 0. Without one, phase 0 is an emission at `epoch`.
  std::optional<Mjd> zero_phase_arrival;

  std::optional<RadioReference> radio_reference{};
  // The par file that it was read from, whose lines are kept wherever the model has not changed.
  std::shared_ptr<const ParSource> source{};

  double f1() const { return spin.size() > 1 ? spin[1] : 0; }
  // Sets `zero_phase_arrival` from any radio reference, for the present position.
  void place_zero_phase();
  Mjd emission(Mjd arrival) const;
  // Returns a phase in [0, 1), good to about 0.1 µs. The model must have a spin.
  double phase_turns(Mjd arrival) const;
  // Returns the turns since `epoch`, whatever `zero_phase_arrival` is.
  double turns_at_emission(Mjd emitted) const;
};

}  // namespace spinseek
