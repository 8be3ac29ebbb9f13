# Debian builds few libraries for Windows, so a cross-build uses the build machine's headers of
# those that need no more. They are linked into a folder of their own, since the rest of
# /usr/include is Linux's.
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
foreach(name fmt hwy CLI nlohmann CL clFFT.h clFFT.version.h)
  if(NOT EXISTS /usr/include/${name})
    message(FATAL_ERROR "/usr/include/${name} is missing; tools/setup installs it")
  endif()
  file(CREATE_LINK /usr/include/${name} ${borrowed}/${name} SYMBOLIC)
endforeach()

foreach(library fmt::fmt hwy::hwy CLI11::CLI11 nlohmann_json::nlohmann_json)
  add_library(${library} INTERFACE IMPORTED)
  target_include_directories(${library} INTERFACE ${borrowed})
endforeach()
add_library(fmt_windows STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt_windows.cpp)
target_include_directories(fmt_windows SYSTEM PRIVATE ${borrowed})
target_link_libraries(fmt::fmt INTERFACE fmt_windows)
set(OPENCL_HEADERS ${borrowed})
set(CLFFT_HEADERS ${borrowed})
