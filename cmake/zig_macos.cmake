# Compiles for macOS on Linux, with the clang and the system headers of the Zig that tools/setup
# --macos installs. Nothing is linked, since the libraries and Apple's frameworks are not here.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 22)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSTEM_PROCESSOR)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
get_filename_component(zig ${CMAKE_CURRENT_LIST_DIR}/../build-macos/ziglang/zig ABSOLUTE)
set(CMAKE_C_COMPILER ${zig} cc -target ${CMAKE_SYSTEM_PROCESSOR}-macos.13.0)
set(CMAKE_CXX_COMPILER ${zig} c++ -target ${CMAKE_SYSTEM_PROCESSOR}-macos.13.0)
set(CMAKE_CXX_LINK_EXECUTABLE "<CMAKE_COMMAND> -E true")
set(CMAKE_INSTALL_NAME_TOOL true)
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "")

# Optimising would only take time, and Zig would otherwise add a sanitizer.
set(CMAKE_CXX_FLAGS_INIT "-O0 -g0 -fno-sanitize=all")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Without this, Zig refuses AVX-512 even in the functions that ask for it.
  string(APPEND CMAKE_CXX_FLAGS_INIT " -mcpu=baseline+evex512")
endif()
set(CMAKE_FIND_ROOT_PATH ${CMAKE_BINARY_DIR}/borrowed)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
