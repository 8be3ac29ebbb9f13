if(NOT SPINSEEK_CUDA)
  return()
endif()
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No nvcc found: building without the CUDA back end")
  return()
endif()
find_package(CUDAToolkit 12.0 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(STATUS "The CUDA toolkit is older than 12.0: building without the CUDA back end")
  return()
endif()

# Code for one generation runs on its later minor versions, and the driver compiles the PTX for
# generations to come.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 90)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
  endif()
endif()
# The runtime is linked statically and cuFFT is loaded on demand, so that the program starts on a
# machine that has neither.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)

spinseek_module(cuda spinseek_gpu CUDA::cudart_static)
target_sources(spinseek_cuda PRIVATE kernel_table.cu)
target_compile_definitions(spinseek_cuda PRIVATE SPINSEEK_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")

# For --version, such as "CUDA 13.0: sm_75 sm_90 compute_90". A compute_ is PTX.
set(code ${CMAKE_CUDA_ARCHITECTURES})
list(TRANSFORM code REPLACE "^([0-9]+)$" "sm_\\1 compute_\\1")
list(TRANSFORM code REPLACE "^(.+)-real$" "sm_\\1")
list(TRANSFORM code REPLACE "^(.+)-virtual$" "compute_\\1")
list(JOIN code " " code)
set_target_properties(
  spinseek_cuda PROPERTIES SPINSEEK_DESCRIPTION
                           "CUDA ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}: ${code}")
