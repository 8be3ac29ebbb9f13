if(SPINSEEK_CRUNCHER)
  set(sources command run_flags local_run bench cost crunch devices selftest tune tune_config
              tune_probe validate)
  list(TRANSFORM sources APPEND .cpp)
else()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main[.]cpp$")
  set(astronomy spinseek_plan spinseek_report)
endif()

# Objects, because a command adds itself to the program and an archive would leave it out.
add_library(spinseek_commands OBJECT ${sources})
target_link_libraries(spinseek_commands PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(spinseek_commands PUBLIC spinseek_terminal spinseek_synthetic spinseek_kernels
                                               spinseek_version ${astronomy})

add_executable(spinseek main.cpp)
target_link_libraries(spinseek PRIVATE spinseek_commands)
