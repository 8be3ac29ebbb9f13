cmake_minimum_required(VERSION 3.22)
project(
  spinseek
  VERSION 0.1.0
  DESCRIPTION "Search gamma-ray photons for isolated and binary pulsars"
  LANGUAGES C CXX)

option(SPINSEEK_CUDA "Build the CUDA back end if nvcc is found" ON)
option(SPINSEEK_CRUNCHER "Build only the commands that run work units, which need no FITS library" OFF)
option(SPINSEEK_TESTS "Build the tests" ON)
option(SPINSEEK_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/modules.cmake)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
if(WIN32)
  include(cmake/borrowed_headers.cmake)
else()
  find_package(PkgConfig REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(hwy REQUIRED)
  find_package(nlohmann_json REQUIRED)
endif()

# A module links only to those above it. tools/check_includes.py has the whole order.
add_subdirectory(base)
add_subdirectory(kernels)
add_subdirectory(app/space)
add_subdirectory(app/screen)
add_subdirectory(app/scoring)
add_subdirectory(app/synthetic)
add_subdirectory(app/task)
add_subdirectory(app/version)
add_subdirectory(app/terminal)
if(NOT SPINSEEK_CRUNCHER)
  add_subdirectory(app/timing)
  add_subdirectory(app/photons)
  add_subdirectory(app/plan)
  add_subdirectory(app/merge)
  add_subdirectory(app/fit)
  add_subdirectory(app/report)
  add_subdirectory(boinc)
  add_subdirectory(tools)
endif()
add_subdirectory(app/cli)
add_subdirectory(packaging)

if(SPINSEEK_TESTS AND NOT SPINSEEK_CRUNCHER)
  enable_testing()
  add_subdirectory(tests)
endif()
