#include "kernels/cpu/twiddles.h"

#include <cmath>
#include <numbers>

namespace spinseek::cpu {

Twiddle rounded(std::complex<double> value) {
  return {static_cast<float>(value.real()), static_cast<float>(value.imag())};
}

std::complex<double> root_of_unity(u32 power, u32 log2_order) {
  return std::polar(1.0, std::ldexp(2 * std::numbers::pi * power, -static_cast<int>(log2_order)));
}

u32 reverse_bits(u32 value, u32 bits) {
  u32 reversed = 0;
  for (u32 i = 0; i < bits; ++i) reversed |= ((value >> i) & 1U) << (bits - 1 - i);
  return reversed;
}

std::vector<Twiddle> block_twiddles(u32 log2_points) {
  std::vector<Twiddle> twiddles;
  for (u32 block = 0; block < 1U << (log2_points - 2); ++block) {
    for (u32 power = 1; power <= 3; ++power) {
      twiddles.push_back(
          rounded(root_of_unity(power * reverse_bits(block, log2_points - 2), log2_points)));
    }
  }
  return twiddles;
}

}  // namespace spinseek::cpu
