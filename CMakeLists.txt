cmake_minimum_required(VERSION 3.22)
project(spinseek VERSION 0.1.0 LANGUAGES C CXX)

option(SPINSEEK_CUDA "Build the CUDA back end if nvcc is found" ON)
option(SPINSEEK_TESTS "Build the tests" ON)
option(SPINSEEK_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/modules.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)

# In the order that data flows; a module links only to those above it.
add_subdirectory(app/runtime)
add_subdirectory(app/formats)
add_subdirectory(app/search)
add_subdirectory(app/task)
add_subdirectory(app/synthetic)
add_subdirectory(kernels)
add_subdirectory(app/timing)
add_subdirectory(app/photons)
add_subdirectory(app/plan)
add_subdirectory(app/report)
add_subdirectory(app/cli)
add_subdirectory(boinc)

if(SPINSEEK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
