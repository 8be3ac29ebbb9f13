find_package(hwy REQUIRED)

spinseek_module(cpu spinseek_search hwy::hwy Threads::Threads)
# SSSE3 is not worth its compile time, and vectors of unknown size cannot be members of a structure.
target_compile_definitions(
  spinseek_cpu
  PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# FFTW is GPL, so the benchmark against it is a program apart, which is never shipped.
pkg_check_modules(FFTWF QUIET IMPORTED_TARGET fftw3f)
if(FFTWF_FOUND)
  find_package(CLI11 REQUIRED)
  add_executable(cpu_baseline ${PROJECT_SOURCE_DIR}/tools/cpu_baseline.cpp)
  target_link_libraries(cpu_baseline PRIVATE spinseek_cpu spinseek_synthetic CLI11::CLI11 PkgConfig::FFTWF)
endif()
