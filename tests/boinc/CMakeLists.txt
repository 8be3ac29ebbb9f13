if(TARGET spinseek_volunteer)
  spinseek_tests(spinseek_volunteer)
endif()

include(fake_gpu/programs.cmake)

add_library(fake_nvml SHARED fake_gpu/fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/nvml)
