if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()
find_package(Boost REQUIRED COMPONENTS context)

add_library(emulated_device STATIC device/block.cpp device/emulated_device.cpp)
target_link_libraries(emulated_device PUBLIC spinseek_gpu PRIVATE Boost::context)
target_include_directories(emulated_device BEFORE PRIVATE shims)
set_target_properties(emulated_device PROPERTIES UNITY_BUILD OFF)
target_compile_options(emulated_device PRIVATE -O2)
# The kernels are written for nvcc, which has its own pragmas and lets types share memory.
set_source_files_properties(
  device/emulated_device.cpp
  PROPERTIES COMPILE_OPTIONS "-mf16c;-fno-strict-aliasing;-Wno-unknown-pragmas;-Wno-shadow")

spinseek_tests(spinseek_test_workloads emulated_device)
