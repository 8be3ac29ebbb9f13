// The tables of a non-uniform FFT along spin-down.
//
// A pair keeps its point over a template's trials, and from one group of slices to the next its
// phasor c turns by a fixed x. So a point's value in group k, counted from the middle of a run, is
//   the sum over its pairs of c exp(2 pi i k x).
// Each c is spread over the nodes m nearest to x M of a grid of M nodes, with weights K(m - x M).
// For |k| up to M / 4, output k of the grid's transform is that sum times the Fourier transform of
// K at k / M, which is then divided out. K is the exponential of a semicircle, as in FINUFFT.
#pragma once

#include <vector>

#include "kernels/cpu/twiddles.h"

namespace spinseek::cpu {

inline constexpr u32 kTaps = 7;  // the nodes that a pair reaches
// No lane's result is further than this from c exp(2 pi i k x), for |c| = 1 and exact additions.
inline constexpr double kSpreadingError = 0x1p-18;
// The most by which the taps and the division together enlarge any other error.
inline constexpr double kSpreadingGain = 2.5;

// The least M that serves a run of groups.
u32 log2_nodes(u32 groups);

struct SpreadingTables {
  static constexpr u32 kTerms = 7;
  static constexpr u32 kPaddedTaps = 16;  // whole vectors, on any instruction set

  explicit SpreadingTables(u32 log2_nodes);

  u64 memory_used() const;

  // A pair that is 1/2 + t past node n gives node n + j the weight K(j - 3 - t), which is the
  // polynomial in t with the coefficients taps[...][j], from the highest power down.
  float taps[kTerms][kPaddedTaps] = {};

  // For each k from -M / 4 up to M / 4.
  struct Output {
    u32 position;    // in the transform's bit-reversed order
    Twiddle factor;  // divides by the kernel, and undoes the taps' offset of 5/2 nodes
  };
  std::vector<Output> outputs;
  double largest_factor = 0;
  std::vector<Twiddle> blocks;
};

}  // namespace spinseek::cpu
