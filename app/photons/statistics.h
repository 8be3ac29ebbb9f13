// How pulsed some photons are, in plain double precision.
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <span>

namespace spinseek {

inline constexpr int kHTestHarmonics = 20;

struct HTest {
  double h = 0;
  int harmonics = 1;  // the number that gave it
};

// The weighted H test (Kerr 2011, ApJ 732, 38).
HTest h_test(std::span<const double> phase_turns, std::span<const double> weights);

// The same, a photon at a time.
class RunningH {
 public:
  void add(double phase_turns, double weight);
  HTest test() const;

 private:
  std::array<std::complex<double>, kHTestHarmonics> sums_{};
  double variance_ = 0;
};

struct Semicoherent {
  double s = 0;  // 0 if there are no pairs
  std::uint64_t pairs = 0;
};

// S over the pairs at most half a window apart, with no lag bins, in time linear in the photons.
// `seconds` must be in rising order.
Semicoherent semicoherent(std::span<const double> seconds, std::span<const double> phase_turns,
                          std::span<const double> weights, double window_seconds, int harmonic);

}  // namespace spinseek
