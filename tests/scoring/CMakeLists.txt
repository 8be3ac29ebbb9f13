spinseek_tests(spinseek_v1 spinseek_merge spinseek_fit spinseek_cpu spinseek_task spinseek_synthetic)
target_compile_definitions(scoring_tests PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/format1")
