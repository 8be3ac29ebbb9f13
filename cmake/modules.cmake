# Settings that every target of ours shares.
add_library(spinseek_settings INTERFACE)
target_include_directories(spinseek_settings INTERFACE ${PROJECT_SOURCE_DIR})
# Results must not depend on whether a compiler fuses a multiplication with an addition.
target_compile_options(
  spinseek_settings
  INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off -Wall -Wextra -Wshadow -Wpedantic>)
# Position-independent code is then inlined as any other.
target_compile_options(spinseek_settings
                       INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-semantic-interposition>)
if(APPLE)
  # Homebrew's fmt has fmt::format in its core.h only with this.
  target_compile_definitions(spinseek_settings INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
if(SPINSEEK_WERROR)
  target_compile_options(spinseek_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

# spinseek_module(NAME LIBRARY...): the library spinseek_NAME, of this folder's .cpp files.
# Those named *_linux.cpp, *_posix.cpp or *_windows.cpp are for such a system alone.
function(spinseek_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_(linux|posix)[.]cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows[.]cpp$")
  endif()
  add_library(spinseek_${name} STATIC ${sources})
  target_link_libraries(spinseek_${name} PUBLIC spinseek_settings ${ARGN})
endfunction()
