# These are objects, because a command adds itself to a program and an archive would leave it out.
# The BOINC application has the commands that check and time a machine.
set(for_volunteers command program run_flags terminal_observer bench devices selftest tune
                   tune_workers)
list(TRANSFORM for_volunteers APPEND .cpp)
add_library(spinseek_volunteer_commands OBJECT ${for_volunteers})
target_link_libraries(spinseek_volunteer_commands PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(spinseek_volunteer_commands PUBLIC spinseek_terminal spinseek_api_cruncher
                                                         spinseek_version)

if(SPINSEEK_CRUNCHER)
  set(sources cost.cpp crunch.cpp validate.cpp)
else()
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources main.cpp ${for_volunteers})
  set(astronomy spinseek_api)
endif()
add_library(spinseek_commands OBJECT ${sources})
target_sources(spinseek_commands INTERFACE $<TARGET_OBJECTS:spinseek_volunteer_commands>)
target_link_libraries(spinseek_commands PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(spinseek_commands PUBLIC spinseek_volunteer_commands ${astronomy})

# The first is slow to compile, and the tests link the second to a fake GPU.
set_source_files_properties(command.cpp crunch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(spinseek main.cpp)
target_link_libraries(spinseek PRIVATE spinseek_commands)
