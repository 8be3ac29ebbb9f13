# Wine loads a Linux library under a DLL's name, if winegcc made it. It goes beside the programs'
# copies in the tests, and never beside those that are shipped.
find_program(WINEGCC NAMES winegcc winegcc-stable)
if(NOT WINEGCC OR NOT TARGET spinseek_cuda)
  return()
endif()

set_directory_properties(PROPERTIES CMAKE_CONFIGURE_DEPENDS calls.txt)
file(STRINGS calls.txt calls)
list(TRANSFORM calls REPLACE "^(.+)$" "FORWARD(\\1)\n" OUTPUT_VARIABLE forwards)
list(TRANSFORM calls REPLACE "^(.+)$" "@ stdcall \\1() forward_\\1\n" OUTPUT_VARIABLE exports)
list(JOIN forwards "" forwards)
list(JOIN exports "" exports)
configure_file(forward.c.in forward.c @ONLY)
file(GENERATE OUTPUT nvcuda.spec CONTENT "${exports}")

add_custom_command(
  OUTPUT nvcuda.dll
  COMMAND ${WINEGCC} -m64 -O2 -shared nvcuda.spec forward.c -ldl -o nvcuda.dll
  COMMAND ${CMAKE_COMMAND} -E rename nvcuda.dll.so nvcuda.dll
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/forward.c ${CMAKE_CURRENT_BINARY_DIR}/nvcuda.spec)
add_custom_target(nvcuda ALL DEPENDS nvcuda.dll)
