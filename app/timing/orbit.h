// A pulsar's orbit, in the terms of the ELL1, BT and DD timing models.
#pragma once

#include <string>
#include <vector>

#include "app/timing/mjd.h"

namespace spinseek {

// A sum of sines and cosines of the time since `epoch`.
struct Waves {
  struct Term {
    double radians_per_second = 0;
    double sine = 0;
    double cosine = 0;
  };
  Mjd epoch;
  std::vector<Term> terms;

  // Keeps term n - 1 at n times the base frequency, which format_par relies on.
  void set_harmonic(std::size_t n, double base, double sine, double cosine);
  double at(Mjd time) const;
};

// Returns the cycles Σ rates[n] · seconds^(n+1) / (n+1)!, for a frequency and its derivatives.
double cycles_after(double seconds, const std::vector<double>& rates);

// This fraction of the speed of light is ten times that of any known pulsar.
inline constexpr double kMaxOrbitSpeed = 0.05;

enum class OrbitModel { ell1, bt, dd };

// Returns the name as a par file's BINARY line spells it.
const char* model_name(OrbitModel model);

struct Orbit {
  OrbitModel model = OrbitModel::ell1;
  Mjd epoch;                      // TASC for ELL1, else T0
  std::vector<double> frequency;  // FB0 in Hz, then its derivatives; never empty
  Waves phase_waves;              // in orbits
  double a1_light_seconds = 0;
  double a1_dot = 0;  // rates are per second

  // ELL1
  double eps1 = 0;
  double eps2 = 0;
  double eps1_dot = 0;
  double eps2_dot = 0;

  // BT and DD
  double eccentricity = 0;
  double eccentricity_dot = 0;
  double omega_radians = 0;
  double omega_dot = 0;
  double gamma_seconds = 0;

  // The companion's Shapiro delay, in ELL1 and DD.
  double companion_solar_masses = 0;
  double sin_inclination = 0;
  // ELL1H gives that delay by H3 and the ratio ς of its harmonics (Freire and Wex 2010): whole, or
  // from the third harmonic up to `shapiro_harmonics` if that is over 0.
  double h3_seconds = 0;
  double stigma = 0;
  int shapiro_harmonics = 0;
  // In DDK, proper motion turns the orbit as we see it (Kopeikin 1996).
  double a1_dot_by_motion = 0;
  double omega_dot_by_motion = 0;

  // For ELL1H, DDH, DDS and DDK: that name, and the par file's terms that the above came from.
  std::string variant;
  std::vector<std::pair<std::string, double>> variant_terms;

  double period_days() const { return 1 / (frequency.front() * kSecondsPerDay); }
  // These give TASC and the eccentricity in any model.
  Mjd ascending_node() const;
  double ellipticity() const;

  // Returns the arrival at the barycentre less the time of emission.
  double delay_seconds(Mjd arrival) const;
};

Orbit circular_orbit(double period_days, double a1_light_seconds, Mjd ascending_node);

}  // namespace spinseek
