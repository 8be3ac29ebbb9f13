spinseek_tests(spinseek_cpu spinseek_search)
target_compile_definitions(formats_tests PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
