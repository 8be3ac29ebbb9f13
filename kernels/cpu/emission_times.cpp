#include "kernels/cpu/photon_table.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/emission_times.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "kernels/cpu/sine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {
namespace {

// Turns barycentric times into emission times. Each step of orbit_delay is a loop of its own, since
// no vector unit has the upper half of a 64-bit product.
void remove_orbit(Template where, Ticks* times, std::size_t photons) {
  constexpr std::size_t kBlock = 256;
  HWY_ALIGN Turns phases[kBlock] = {};
  HWY_ALIGN i32 sines[kBlock];
  HWY_ALIGN i32 cosines[kBlock];
  Ticks arrived[kBlock];
  for (std::size_t first = 0; first < photons; first += kBlock) {
    const std::size_t count = std::min(kBlock, photons - first);
    Ticks* emitted = times + first;
    std::copy_n(emitted, count, arrived);
    for (int round = 0; round < 3; ++round) {
      for (std::size_t j = 0; j < count; ++j) phases[j] = orbit_angle(where, emitted[j]);
      for (std::size_t j = 0; j < count; j += Lanes(kWords)) {
        Store(fixed_sines<30>(Load(kWords, phases + j)), kSigned, sines + j);
      }
      if (is_eccentric(where)) {
        for (std::size_t j = 0; j < count; j += Lanes(kWords)) {
          const auto ahead = Add(Load(kWords, phases + j), Set(kWords, SS_QUARTER_TURN));
          Store(fixed_sines<30>(ahead), kSigned, cosines + j);
        }
        for (std::size_t j = 0; j < count; ++j)
          sines[j] = ellipse_depth(where, sines[j], cosines[j]);
      }
      for (std::size_t j = 0; j < count; ++j)
        emitted[j] = arrived[j] - delay_at_depth(where, sines[j]);
    }
  }
}

}  // namespace
}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spinseek::cpu {

HWY_EXPORT(remove_orbit);

void emission_times(std::span<const Photon> photons, const Template& where, Ticks* emitted) {
  std::transform(photons.begin(), photons.end(), emitted,
                 [where](const Photon& photon) { return barycentric_time(photon, where); });
  if (where.a1 != 0) HWY_DYNAMIC_DISPATCH(remove_orbit)(where, emitted, photons.size());
}

}  // namespace spinseek::cpu
#endif
