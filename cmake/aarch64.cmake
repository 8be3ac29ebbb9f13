# The toolchain for 64-bit Arm Linux: Debian's g++-aarch64-linux-gnu, and the arm64 libraries that
# tools/setup --aarch64 unpacks.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
get_filename_component(CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/../build-aarch64/arm64/usr ABSOLUTE)
# BOINC's libraries need each other.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${CMAKE_PREFIX_PATH}/lib/aarch64-linux-gnu)
set(ZLIB_LIBRARY ${CMAKE_PREFIX_PATH}/lib/aarch64-linux-gnu/libz.a)
