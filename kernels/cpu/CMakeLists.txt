spinseek_module(cpu spinseek_backend hwy::hwy Threads::Threads)
# SSSE3 is not worth its compile time, and vectors of unknown size cannot be members of a structure.
target_compile_definitions(
  spinseek_cpu
  PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Highway includes each file again for every instruction set.
set_target_properties(spinseek_cpu PROPERTIES UNITY_BUILD OFF)
