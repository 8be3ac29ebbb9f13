// Stockham transforms, with the positive sign, of the SS_GROUP_POINTS values that a group holds.
// Thread t has values t, t + SS_GROUP, t + 2 SS_GROUP and so on, before and after. When transforms
// are shorter than that, several are interleaved: a value's index is position * lanes + lane.
#pragma once

#include "kernels/gpu/device/dialect.cl"

SS_NAMESPACE_BEGIN

#define SS_GROUP_POINTS (SS_THREAD_POINTS * SS_GROUP)

SS_DEVICE Factor product(Factor a, Factor b) { return b * a.x + SS_FACTOR(-b.y, b.x) * a.y; }

#ifdef SS_HALF_ARITHMETIC
SS_DEVICE Complex times_i(Complex a) { return (Complex)(-a.hi, a.lo); }
SS_DEVICE Complex times(Complex a, Factor b) { return a * b.x + times_i(a) * b.y; }
#else
SS_DEVICE Complex times_i(Complex a) { return SS_FACTOR(-a.y, a.x); }
SS_DEVICE Complex times(Complex a, Factor b) { return product(a, b); }
#endif

SS_DEVICE void swap_values(Complex* v, int a, int b) {
  const Complex kept = v[a];
  v[a] = v[b];
  v[b] = kept;
}

// Each dftN works in place on N values that are `s` apart.
SS_DEVICE void dft2(Complex* v, int s) {
  const Complex difference = v[0] - v[s];
  v[0] = v[0] + v[s];
  v[s] = difference;
}

SS_DEVICE void dft4(Complex* v, int s) {
  const Complex even_sum = v[0] + v[2 * s];
  const Complex even_difference = v[0] - v[2 * s];
  const Complex odd_sum = v[s] + v[3 * s];
  const Complex odd_difference = times_i(v[s] - v[3 * s]);
  v[0] = even_sum + odd_sum;
  v[s] = even_difference + odd_difference;
  v[2 * s] = even_sum - odd_sum;
  v[3 * s] = even_difference - odd_difference;
}

SS_DEVICE Complex turn_eighth(Complex a) { return (a + times_i(a)) * (Real)0.70710678119f; }

SS_DEVICE void dft8(Complex* v, int s) {
  dft4(v, 2 * s);
  dft4(v + s, 2 * s);
  const Complex even[4] = {v[0], v[2 * s], v[4 * s], v[6 * s]};
  const Complex odd[4] = {v[s], turn_eighth(v[3 * s]), times_i(v[5 * s]),
                          times_i(turn_eighth(v[7 * s]))};
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    v[k * s] = even[k] + odd[k];
    v[(k + 4) * s] = even[k] - odd[k];
  }
}

SS_DEVICE void dft16(Complex* v) {
  const float c = 0.92387953251f;
  const float s = 0.38268343237f;
#pragma unroll
  for (int i = 0; i < 4; ++i) dft4(v + i, 4);
  v[5] = times(v[5], SS_FACTOR(c, s));
  v[6] = turn_eighth(v[6]);
  v[7] = times(v[7], SS_FACTOR(s, c));
  v[9] = turn_eighth(v[9]);
  v[10] = times_i(v[10]);
  v[11] = times_i(turn_eighth(v[11]));
  v[13] = times(v[13], SS_FACTOR(s, c));
  v[14] = times_i(turn_eighth(v[14]));
  v[15] = times(v[15], SS_FACTOR(-c, -s));
#pragma unroll
  for (int i = 0; i < 4; ++i) dft4(v + 4 * i, 1);
  swap_values(v, 1, 4);
  swap_values(v, 2, 8);
  swap_values(v, 3, 12);
  swap_values(v, 6, 9);
  swap_values(v, 7, 13);
  swap_values(v, 11, 14);
}

// Multiplies v[r] by first * exp(2 pi i r step). No factor is more than six products from an
// exact one.
SS_DEVICE void rotate_values(Complex* v, Factor first, Turns step) {
  const Factor by_one = narrowed(unit_phasor(step));
  const Factor by_four = narrowed(unit_phasor(4 * step));
#pragma unroll
  for (int low = 0; low < 4; ++low) {
    Factor factor = first;
#pragma unroll
    for (int r = low; r < 16; r += 4) {
      v[r] = times(v[r], factor);
      factor = product(factor, by_four);
    }
    first = product(first, by_one);
  }
}

// Spreads a stride of 16 over the banks without padding, for which 32 KiB has no room.
SS_DEVICE u32 swizzled(u32 index) { return index ^ ((index >> 4) & 15U); }

// Returns the place of the thread's value r. In a full group those places are evenly spaced, which
// saves registers for their addresses.
SS_DEVICE SS_LOCAL Complex* own_place(SS_LOCAL Complex* exchange, u32 r) {
  if (SS_GROUP < 256) return exchange + swizzled(SS_THREAD + r * SS_GROUP);
  return exchange + swizzled(SS_THREAD) + r * SS_GROUP;
}

// No thread may still be using `exchange`, except to read its own values.
SS_DEVICE void group_fft(Complex* v, SS_LOCAL Complex* exchange, u32 log2_length) {
  u32 stride = SS_GROUP_POINTS >> log2_length;
  for (; log2_length > 4; log2_length -= 4) {
    const u32 lane = SS_THREAD & (stride - 1);
    const u32 above = SS_THREAD - lane;  // the butterfly's number times the stride
    dft16(v);
    rotate_values(v, SS_FACTOR(1.0f, 0.0f), above * (SS_HALF_TURN / SS_GROUP_POINTS * 2));
    SS_BARRIER();
#pragma unroll
    for (u32 r = 0; r < 16; ++r) exchange[swizzled(lane + 16 * above + r * stride)] = v[r];
    SS_BARRIER();
#pragma unroll
    for (u32 r = 0; r < 16; ++r) v[r] = *own_place(exchange, r);
    stride *= 16;
  }

  if (log2_length == 4) {
    dft16(v);
  } else if (log2_length == 3) {
    dft8(v, 2);
    dft8(v + 1, 2);
  } else if (log2_length == 2) {
#pragma unroll
    for (int i = 0; i < 4; ++i) dft4(v + i, 4);
  } else if (log2_length == 1) {
#pragma unroll
    for (int i = 0; i < 8; ++i) dft2(v + i, 8);
  }
}

SS_NAMESPACE_END
