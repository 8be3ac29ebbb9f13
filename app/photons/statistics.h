// The statistics H and S say how pulsed some photons are. Here they are in double precision.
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

// Computes the same H, one photon at a time.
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

// Returns S as the screen defines it, but with no lag bins and no cut on the pairs:
//   S = sqrt(2 / sum u_jk^2) * sum u_jk cos(2 pi harmonic (phase_j - phase_k)),
// where u_jk is w_j w_k times the Taper of the pair's lag, which ends at one window. `seconds` must
// be in rising order. The time taken is linear in the photons.
Semicoherent semicoherent(std::span<const double> seconds, std::span<const double> phase_turns,
                          std::span<const double> weights, double window_seconds, int harmonic);

}  // namespace spinseek
