find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spinseek ${sources})
target_compile_definitions(spinseek PRIVATE SPINSEEK_VERSION="${PROJECT_VERSION}")
target_link_libraries(spinseek PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(spinseek PRIVATE spinseek_task spinseek_synthetic spinseek_kernels spinseek_plan spinseek_report)
