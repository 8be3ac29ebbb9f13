// Computes add_stage_photon of kernels/common/cascade.h in each lane, bit for bit. A compiler that
// vectorises the original spends most of its time on widening the upper halves of products.
//
// Highway includes this once for each instruction set.
#if defined(SPINSEEK_CPU_STAGE_PHOTON) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINSEEK_CPU_STAGE_PHOTON
#undef SPINSEEK_CPU_STAGE_PHOTON
#else
#define SPINSEEK_CPU_STAGE_PHOTON
#endif

#include <cstddef>

#include "kernels/common/cascade.h"
#include "kernels/cpu/candidate_columns-inl.h"
#include "kernels/cpu/sine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spinseek::cpu::HWY_NAMESPACE {

HWY_INLINE Signed as_signed(Words words) { return BitCast(kSigned, words); }
HWY_INLINE Words as_words(Signed values) { return BitCast(kWords, values); }

// sum + a b, modulo 2^32.
HWY_INLINE Words add_product(Words sum, Words a, u32 b) { return Add(sum, Mul(a, Set(kWords, b))); }

HWY_INLINE Signed quick_sines(Words phase) {
  const Signed x = Or(hn::ShiftRight<23>(as_signed(phase)), Set(kSigned, 1));
  return Mul(x, Sub(Set(kSigned, 256), Abs(x)));
}

HWY_INLINE Signed fair_cosines(Words phase) {
  const Signed x = hn::ShiftRight<15>(as_signed(Add(phase, Set(kWords, SS_QUARTER_TURN))));
  const Signed parabola = hn::ShiftRight<15>(Mul(x, Sub(Set(kSigned, 65536), Abs(x))));
  const Signed bulge = hn::ShiftRight<15>(Mul(Set(kSigned, 7373), Abs(parabola)));
  return hn::ShiftRight<15>(Mul(parabola, Add(Set(kSigned, 25395), bulge)));
}

template <int kBits>
HWY_INLINE Words scaled_products(Words a, Signed b) {
  return as_words(hn::ShiftRight<kBits>(as_signed(Mul(a, as_words(b)))));
}

// Returns the phase without the orbit's share, for the vector of candidates from `lane`.
HWY_INLINE Words steady_phases(const Columns<Aim>& aims, std::size_t lane,
                               const StagePhoton& photon) {
  const Words part_hertz = aims.load(offsetof(Aim, part_hertz), lane);
  Words phase = Add(Set(kWords, photon.at_origin), mul_high(part_hertz, photon.fraction));
  phase = add_product(phase, part_hertz, photon.seconds);
  phase = add_product(phase, aims.load(offsetof(Aim, whole_hertz), lane), photon.fraction);
  phase = add_product(phase, aims.load(offsetof(Aim, f1), lane), photon.per_f1);
  phase = add_product(phase, aims.load(offsetof(Aim, east), lane), photon.east);
  phase = add_product(phase, aims.load(offsetof(Aim, north), lane), photon.north);
  return add_product(phase, aims.load(offsetof(Aim, toward), lane), photon.toward);
}

HWY_INLINE Words orbital_phases(const Columns<Aim>& aims, std::size_t lane,
                                const StagePhoton& photon) {
  const Words high = aims.load(offsetof(Aim, orbit_high), lane);
  Words phase = Add(mul_high(aims.load(offsetof(Aim, orbit_low), lane), photon.seconds),
                    mul_high(high, photon.fraction));
  phase =
      add_product(Add(phase, aims.load(offsetof(Aim, orbit_phase), lane)), high, photon.seconds);
  phase = add_product(phase, aims.load(offsetof(Aim, orbit_east), lane), photon.east >> 12);
  return add_product(phase, aims.load(offsetof(Aim, orbit_north), lane), photon.north >> 12);
}

// What the orbit adds to the phase.
HWY_INLINE Words delay_phases(const Columns<Aim>& aims, std::size_t lane, Signed sine,
                              Signed cosine, i32 place) {
  const Words per_sine = Add(aims.load(offsetof(Aim, sine), lane),
                             scaled_products<15>(aims.load(offsetof(Aim, lead), lane), cosine));
  const Words per_cosine =
      Add(aims.load(offsetof(Aim, cosine), lane),
          scaled_products<11>(aims.load(offsetof(Aim, drift), lane), Set(kSigned, place)));
  return Add(Mul(as_words(sine), per_sine), Mul(hn::ShiftLeft<9>(as_words(cosine)), per_cosine));
}

// Each step is a loop of its own: as one chain they are too long for a processor to overlap.
template <bool kOrbits>
HWY_INLINE void add_stage_photons(Columns<Segment>& sums, const Columns<Aim>& aims,
                                  const StagePhoton& photon, const CascadeFrame& frame) {
  HWY_ALIGN Turns phases[kCandidates];
  HWY_ALIGN Turns orbits[kCandidates];
  HWY_ALIGN i32 sines[kCandidates];
  HWY_ALIGN i32 cosines[kCandidates];
  for (std::size_t lane = 0; lane < kCandidates; lane += kLanes) {
    Store(steady_phases(aims, lane, photon), kWords, phases + lane);
    if constexpr (kOrbits) Store(orbital_phases(aims, lane, photon), kWords, orbits + lane);
  }
  if constexpr (kOrbits) {
    for (std::size_t lane = 0; lane < kCandidates; lane += kLanes) {
      const Words orbit = Load(kWords, orbits + lane);
      Store(fixed_sines<24>(orbit), kSigned, sines + lane);
      Store(fair_cosines(orbit), kSigned, cosines + lane);
    }
    const i32 place = static_cast<i32>(photon.seconds >> frame.place_shift) - frame.middle_place;
    for (std::size_t lane = 0; lane < kCandidates; lane += kLanes) {
      const Words delay = delay_phases(aims, lane, Load(kSigned, sines + lane),
                                       Load(kSigned, cosines + lane), place);
      Store(Add(Load(kWords, phases + lane), delay), kWords, phases + lane);
    }
  }
  const Signed weight = Set(kSigned, photon.weight);
  for (std::size_t lane = 0; lane < kCandidates; lane += kLanes) {
    const Words phase = Load(kWords, phases + lane);
    const Signed real = Mul(weight, quick_sines(Add(phase, Set(kWords, SS_QUARTER_TURN))));
    const Signed imaginary = Mul(weight, quick_sines(phase));
    sums.add(offsetof(Segment, real), lane, real);
    sums.add(offsetof(Segment, imaginary), lane, imaginary);
    if constexpr (kOrbits) {
      const Signed sine = hn::ShiftRight<15>(Load(kSigned, sines + lane));
      const Signed cosine = hn::ShiftRight<6>(Load(kSigned, cosines + lane));
      const Signed small_real = hn::ShiftRight<9>(real);
      const Signed small_imaginary = hn::ShiftRight<9>(imaginary);
      sums.add(offsetof(Segment, sine_real), lane, Mul(small_real, sine));
      sums.add(offsetof(Segment, sine_imaginary), lane, Mul(small_imaginary, sine));
      sums.add(offsetof(Segment, cosine_real), lane, Mul(small_real, cosine));
      sums.add(offsetof(Segment, cosine_imaginary), lane, Mul(small_imaginary, cosine));
    }
  }
}

}  // namespace spinseek::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
