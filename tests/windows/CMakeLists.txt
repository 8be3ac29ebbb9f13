# What the tests run under Wine, beside the real programs.
if(NOT WIN32)
  return()
endif()

add_executable(share_file share_file_windows.cpp)
target_link_libraries(share_file PRIVATE spinseek_settings)
include(../boinc/fake_gpu/programs.cmake)
set_target_properties(share_file PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_subdirectory(nvcuda)
