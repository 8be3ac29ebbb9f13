spinseek_tests(spinseek_cpu spinseek_task spinseek_synthetic)
target_compile_definitions(formats_tests PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
