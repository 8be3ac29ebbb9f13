spinseek_module(v1 spinseek_screen spinseek_cpu)
# It repeats a private name of metric.cpp.
set_source_files_properties(sidebands.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
