option(SPINSEEK_FUZZ "Build the libFuzzer programs; tests/fuzz/run sets this and the flags" OFF)

set(parsers spinseek_api spinseek_cpu)
set(quantities ${PROJECT_SOURCE_DIR}/app/cli/quantities.cpp)
add_compile_definitions(OLD_SAMPLE="${PROJECT_SOURCE_DIR}/tests/unit/format1/format-1")
spinseek_tests(${parsers})
target_sources(fuzz_tests PRIVATE ${quantities})

if(SPINSEEK_FUZZ)
  add_library(fuzz_targets STATIC targets.cpp seeds.cpp folder_files.cpp tables.cpp typed_text.cpp
                                  app_config.cpp ${quantities})
  target_link_libraries(fuzz_targets PUBLIC ${parsers})
  add_executable(fuzz_seeds libfuzzer/write_seeds.cpp)
  target_link_libraries(fuzz_seeds PRIVATE fuzz_targets)
  foreach(target par template table regions source_name prior work_unit result checkpoint plan
                 plan_summary survey job merge_state app_config)
    add_executable(fuzz_${target} libfuzzer/entry.cpp)
    target_compile_definitions(fuzz_${target} PRIVATE SPINSEEK_FUZZ_TARGET="${target}")
    target_link_libraries(fuzz_${target} PRIVATE fuzz_targets)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
