# The tarball and the wheel must start on glibc 2.34, as RHEL 9 has, though they are built on a
# later one.
if(SPINSEEK_CRUNCHER OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h SPINSEEK_HAS_GLIBC)
if(NOT SPINSEEK_HAS_GLIBC)
  return()
endif()

add_library(spinseek_old_glibc OBJECT old_glibc.cpp)
target_link_libraries(spinseek_old_glibc PRIVATE spinseek_settings)
target_link_options(spinseek_old_glibc INTERFACE LINKER:--wrap=hypot,--wrap=arc4random_buf)

# Debian's shared Expat calls arc4random_buf, and only a call that is linked in can be wrapped.
find_library(SPINSEEK_STATIC_EXPAT libexpat.a)
if(SPINSEEK_STATIC_EXPAT)
  target_link_options(
    spinseek_old_glibc INTERFACE LINKER:--exclude-libs,libexpat.a
    LINKER:--whole-archive,${SPINSEEK_STATIC_EXPAT},--no-whole-archive,--as-needed)
endif()

target_link_libraries(spinseek PRIVATE spinseek_old_glibc)
if(TARGET spinseek_shared)
  target_link_libraries(spinseek_shared PRIVATE spinseek_old_glibc)
endif()
