// The two functions that we need of Highway's library, for a build that has only its headers:
// Debian does not make it for Windows. For x86-64 alone.
#include <hwy/targets.h>

namespace hwy {

// The compiler's test also asks whether the system saves the wider registers.
#define SS_HAS(feature) (__builtin_cpu_supports(feature) != 0)

int64_t SupportedTargets() {
  const bool sse4 = SS_HAS("sse4.2") && SS_HAS("aes") && SS_HAS("pclmul");
  const bool avx2 = sse4 && SS_HAS("avx2") && SS_HAS("fma") && SS_HAS("bmi") && SS_HAS("bmi2");
  const bool avx3 =
      avx2 && SS_HAS("avx512f") && SS_HAS("avx512vl") && SS_HAS("avx512dq") && SS_HAS("avx512bw");
  return HWY_SCALAR | HWY_EMU128 | (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) |
         (avx3 ? HWY_AVX3 : 0);
}

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

}  // namespace hwy
