pkg_check_modules(FFTW QUIET IMPORTED_TARGET fftw3)

spinseek_tests(spinseek_test_workloads spinseek_space)
if(FFTW_FOUND)
  target_link_libraries(cpu_tests PRIVATE PkgConfig::FFTW)
  target_compile_definitions(cpu_tests PRIVATE SPINSEEK_WITH_FFTW)
endif()
