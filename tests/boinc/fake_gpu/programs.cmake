# The real programs' own objects, linked to a fake GPU in place of kernels/devices.cpp, which the
# linker then leaves in its archive. The tests' scripts run them.
add_library(fake_gpu OBJECT ${CMAKE_CURRENT_LIST_DIR}/fake_gpu.cpp)
target_link_libraries(fake_gpu PUBLIC spinseek_cpu spinseek_terminal spinseek_api_cruncher
                                      spinseek_version)

function(link_to_fake_gpu program)
  add_executable(fake_gpu_${program} $<TARGET_OBJECTS:${program}> ${ARGN})
  target_link_libraries(fake_gpu_${program} PRIVATE fake_gpu spinseek_volunteer_commands)
  set_target_properties(fake_gpu_${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                       ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(fake_gpu_${program} ${program})
endfunction()

link_to_fake_gpu(spinseek ${CMAKE_CURRENT_LIST_DIR}/synthesize.cpp
                 "$<FILTER:$<TARGET_OBJECTS:spinseek_commands>,INCLUDE,/crunch[.]c>")
if(TARGET spinseek_boinc)
  link_to_fake_gpu(spinseek_boinc)
  target_link_libraries(fake_gpu_spinseek_boinc PRIVATE spinseek_volunteer)
endif()
