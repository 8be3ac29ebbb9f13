// The roots of unity that the transforms multiply by, and the order that they leave.
#pragma once

#include <complex>
#include <vector>

#include "kernels/common/portable.h"

namespace spinseek::cpu {

struct Twiddle {
  float re;
  float im;
};

Twiddle rounded(std::complex<double> value);
std::complex<double> root_of_unity(u32 power, u32 log2_order);

// Reverses the lowest `bits` bits of the value.
u32 reverse_bits(u32 value, u32 bits);

// Three for each radix-4 block: t, t^2 and t^3. They serve transforms of this length or less.
std::vector<Twiddle> block_twiddles(u32 log2_points);

}  // namespace spinseek::cpu
