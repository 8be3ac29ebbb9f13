// Seeded photons from a point source on an even background, as the LAT would see them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "app/photons/photon_list.h"

namespace spinseek {

enum class Profile {
  sinusoid,     // 1 + cos
  narrow,       // one Gaussian peak, of σ 0.03 turns
  double_peak,  // two such peaks 0.45 turns apart, so that the fundamental is nearly empty
};

// |⟨exp(2πi n phase)⟩| of the pulsed photons. A pulsar's expected S at harmonic n is
// √2 · (pulsed_fraction · this)² · PairCensus::strength.
double harmonic_amplitude(Profile profile, int harmonic);

struct SimulatedPulsar {
  TimingModel model;  // without a position, it is at the simulation's
  Profile profile = Profile::narrow;
  double pulsed_fraction = 1;  // of the source's photons; over all pulsars, at most 1
};

struct Simulation {
  std::uint64_t seed = 1;
  std::size_t photons = 5000;
  Mjd start{55000, 0};
  double span_days = 1000;
  SkyPosition position{.ra_degrees = 150, .dec_degrees = 20};

  // The part of the photons that come from the source. A photon's weight is the chance that it did,
  // given its energy and direction; so at 1, every weight is 1.
  double source_fraction = 0.2;
  // The part of each 95.5-minute orbit in which photons arrive. Below 1 it makes sidebands.
  double visible_fraction = 1;

  std::vector<SimulatedPulsar> pulsars;  // none for noise
};

// Throws InputError for values that make no sense.
PhotonList simulate(const Simulation& simulation);

// The same photons, to 60 ns, as a geocentred FT1 file.
void write_simulation(const Simulation& simulation, const std::filesystem::path& path);

}  // namespace spinseek
