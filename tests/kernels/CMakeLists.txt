spinseek_tests(spinseek_test_workloads spinseek_kernels spinseek_gpu spinseek_synthetic spinseek_plan spinseek_fit)

if(TARGET spinseek_opencl)
  add_library(old_gpu MODULE old_gpu/old_gpu.cpp)
  target_link_libraries(old_gpu PRIVATE spinseek_settings)
  # Its calls must not resolve to the loader's, which have the same names.
  target_link_options(old_gpu PRIVATE -Wl,-Bsymbolic)

  add_library(opencl_layer MODULE fake_driver/opencl_layer.cpp)
  target_link_libraries(opencl_layer PRIVATE spinseek_settings)
endif()

add_library(fake_driver SHARED fake_driver/fake_driver.cpp)
set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/driver)
target_link_libraries(fake_driver PRIVATE spinseek_settings)
if(TARGET emulated_device)
  target_sources(fake_driver PRIVATE fake_driver/fake_context.cpp)
  target_link_libraries(fake_driver PRIVATE emulated_device)
endif()
