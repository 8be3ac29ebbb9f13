if(SPINSEEK_CRUNCHER)
  set(sources command run_flags terminal_observer bench cost crunch devices selftest tune
              tune_workers validate)
  list(TRANSFORM sources APPEND .cpp)
else()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main[.]cpp$")
  set(astronomy spinseek_api)
endif()

# Objects, because a command adds itself to the program and an archive would leave it out.
add_library(spinseek_commands OBJECT ${sources})
# The tests link one group to a fake GPU.
set_target_properties(spinseek_commands PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP others)
set_source_files_properties(run_flags.cpp terminal_observer.cpp crunch.cpp selftest.cpp tune.cpp
                            tune_workers.cpp PROPERTIES UNITY_GROUP tasks)
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(spinseek_commands PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(spinseek_commands PUBLIC spinseek_terminal spinseek_api_cruncher
                                               spinseek_version ${astronomy})

add_executable(spinseek main.cpp)
target_link_libraries(spinseek PRIVATE spinseek_commands)
