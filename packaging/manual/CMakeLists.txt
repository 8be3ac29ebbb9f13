# The man pages and the shells' completion are written from the commands' own help.
add_executable(write_manual completions.cpp main.cpp man_pages.cpp)
target_link_libraries(write_manual PRIVATE spinseek_commands)
set_target_properties(write_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(share ${PROJECT_BINARY_DIR}/share)
add_custom_command(
  OUTPUT ${share}/man/man1/spinseek.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${share}
  COMMAND write_manual ${share}
  DEPENDS write_manual)
add_custom_target(spinseek_manual ALL DEPENDS ${share}/man/man1/spinseek.1)
install(DIRECTORY ${share}/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR})
