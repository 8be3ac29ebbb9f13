if(TARGET spinseek_volunteer)
  spinseek_tests(spinseek_volunteer)
endif()

# The real programs' own objects, linked to a fake GPU in place of kernels/devices.cpp. The scripts
# here run them.
add_library(fake_gpu OBJECT fake_gpu/fake_gpu.cpp)
target_link_libraries(fake_gpu PUBLIC spinseek_cpu spinseek_task spinseek_synthetic)

function(link_to_fake_gpu program sources)
  add_executable(fake_gpu_${program}
                 "$<FILTER:$<TARGET_OBJECTS:${program}>,INCLUDE,/(${sources})[.]cpp[.]o>")
  target_link_libraries(fake_gpu_${program} PRIVATE fake_gpu ${ARGN})
  set_target_properties(fake_gpu_${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                       ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(fake_gpu_${program} ${program})
endfunction()

link_to_fake_gpu(spinseek "main|command|run_flags|local_run|crunch|selftest|tune[a-z_]*")
target_sources(fake_gpu_spinseek PRIVATE fake_gpu/synthesize.cpp)
if(TARGET spinseek_boinc)
  link_to_fake_gpu(spinseek_boinc main spinseek_volunteer)
endif()
