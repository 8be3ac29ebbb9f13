add_subdirectory(v1)
add_subdirectory(v2)
spinseek_module(scoring spinseek_screen)
target_link_libraries(spinseek_scoring PRIVATE spinseek_v1 spinseek_v2)
