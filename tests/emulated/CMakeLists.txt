if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()
find_package(Boost REQUIRED COMPONENTS context)
spinseek_tests(spinseek_test_workloads spinseek_gpu Boost::context)
target_include_directories(emulated_tests BEFORE PRIVATE shims)
set_target_properties(emulated_tests PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(block.cpp PROPERTIES COMPILE_OPTIONS -O2)
# The kernels are written for nvcc, which has its own pragmas and lets types share memory.
set_source_files_properties(
  emulated_device.cpp PROPERTIES COMPILE_OPTIONS
                                 "-O2;-mf16c;-fno-strict-aliasing;-Wno-unknown-pragmas;-Wno-shadow")
