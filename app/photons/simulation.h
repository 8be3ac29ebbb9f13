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

// Returns |⟨exp(2πi n phase)⟩| for the pulsed photons at harmonic n. A pulsar's expected S is in
// proportion to (pulsed_fraction · this)².
double harmonic_amplitude(Profile profile, int harmonic);

struct SimulatedPulsar {
  TimingModel model;  // without a position, it is at the simulation's
  Profile profile = Profile::narrow;
  double pulsed_fraction = 1;  // its share of the source's photons; the sum is at most 1
};

struct Simulation {
  std::uint64_t seed = 1;
  std::size_t photons = 5000;
  Mjd start{55000, 0};
  double span_days = 1000;
  SkyPosition position{.ra_degrees = 150, .dec_degrees = 20};

  // This fraction of the photons is from the source. A photon's weight is the chance that it is,
  // given its energy and direction; so at 1, every weight is 1.
  double source_fraction = 0.2;
  // Photons arrive in this fraction of each 95.5-minute orbit. Below 1 it makes sidebands.
  double visible_fraction = 1;

  std::vector<SimulatedPulsar> pulsars;  // none for noise
};

// Throws InputError for values that make no sense.
PhotonList simulate(const Simulation& simulation);

// Writes the same photons, to 60 ns, as a geocentred FT1 file. The same seed gives the same bytes.
void write_simulation(const Simulation& simulation, const std::filesystem::path& path);

}  // namespace spinseek
