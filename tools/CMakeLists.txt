# FFTW is GPL, so the benchmark against it is a program apart, which is never shipped.
pkg_check_modules(FFTWF QUIET IMPORTED_TARGET fftw3f)
if(FFTWF_FOUND)
  add_executable(cpu_baseline cpu_baseline.cpp)
  target_link_libraries(cpu_baseline PRIVATE spinseek_cpu spinseek_synthetic spinseek_screen CLI11::CLI11
                                             PkgConfig::FFTWF)
endif()
