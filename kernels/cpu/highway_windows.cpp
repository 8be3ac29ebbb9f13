// The two functions that we need of Highway's library, for a build that has only its headers:
// Debian does not make it for Windows. For x86-64 alone.
#include <hwy/targets.h>

namespace hwy {

// Each level of the x86-64 ABI has all that Highway's target uses, but for AES and CLMUL. The
// compiler's test also asks whether the system saves the wider registers.
int64_t SupportedTargets() {
  int64_t targets = HWY_SCALAR | HWY_EMU128;
  if (!__builtin_cpu_supports("aes") || !__builtin_cpu_supports("pclmul")) return targets;
  if (__builtin_cpu_supports("x86-64-v2")) targets |= HWY_SSE4;
  if (__builtin_cpu_supports("x86-64-v3")) targets |= HWY_AVX2;
  if (__builtin_cpu_supports("x86-64-v4")) targets |= HWY_AVX3;
  return targets;
}

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

}  // namespace hwy
