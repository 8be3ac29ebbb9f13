# nvcc makes only device code, which any host can load. So the Windows build uses Linux's nvcc too.
if(NOT SPINSEEK_CUDA)
  return()
endif()
set(CMAKE_CUDA_COMPILER "$ENV{CUDACXX}" CACHE FILEPATH "nvcc; by default, the one on the path")
if(NOT CMAKE_CUDA_COMPILER)
  find_program(found_nvcc nvcc NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  if(NOT found_nvcc)
    message(STATUS "No nvcc found: building without the CUDA back end")
    return()
  endif()
  set_property(CACHE CMAKE_CUDA_COMPILER PROPERTY VALUE ${found_nvcc})
endif()
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE about
                        COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ".*release ([0-9]+[.][0-9]+).*" "\\1" version "${about}")
if(version VERSION_LESS 12.0)
  message(STATUS "The CUDA toolkit is older than 12.0: building without the CUDA back end")
  return()
endif()

# The nvcc on the path may be a script that starts the real one, which says where it is.
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --dryrun -E kernels.cu ERROR_VARIABLE settings
                WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
if(NOT settings MATCHES "_HERE_=([^\n]+)")
  message(FATAL_ERROR "${CMAKE_CUDA_COMPILER} does not say where its toolkit is:\n${settings}")
endif()
get_filename_component(toolkit ${CMAKE_MATCH_1}/.. ABSOLUTE)
# Debian keeps the other tools and the headers with its script, under /usr.
get_filename_component(prefix ${CMAKE_CUDA_COMPILER}/../.. ABSOLUTE)
set(here NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_program(bin2c bin2c PATHS ${toolkit}/bin ${prefix}/bin ${here})
find_path(headers cuda.h PATHS ${toolkit}/targets/x86_64-linux/include ${toolkit}/include
                               ${prefix}/include ${here})

# Code for one generation runs on its later minor versions, and the driver compiles the PTX for
# generations to come.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 90)
  if(version VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
  endif()
endif()
set(code ${CMAKE_CUDA_ARCHITECTURES})
list(TRANSFORM code REPLACE "^([0-9]+)$" "sm_\\1;compute_\\1")
list(TRANSFORM code REPLACE "^([0-9]+)-real$" "sm_\\1")
list(TRANSFORM code REPLACE "^([0-9]+)-virtual$" "compute_\\1")
set(flags -std=c++17 -O3 -DNDEBUG -I${PROJECT_SOURCE_DIR})
foreach(kind ${code})
  if(NOT kind MATCHES "^(sm|compute)_([0-9]+)$")
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES: '${kind}' is not like 86, 86-real or 86-virtual")
  endif()
  list(APPEND flags -gencode=arch=compute_${CMAKE_MATCH_2},code=${kind})
endforeach()
if(SPINSEEK_WERROR)
  list(APPEND flags -Werror=all-warnings)
endif()

set(made ${CMAKE_CURRENT_BINARY_DIR}/kernels)
add_custom_command(
  OUTPUT ${made}.c
  BYPRODUCTS ${made}.fatbin
  COMMAND ${CMAKE_CUDA_COMPILER} ${flags} -fatbin ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o
          ${made}.fatbin -MD -MF ${made}.d -MT ${made}.c
  COMMAND ${bin2c} --const --type longlong --name spinseek_cuda_code ${made}.fatbin > ${made}.c
  DEPENDS kernels.cu
  DEPFILE ${made}.d
  VERBATIM)

spinseek_module(cuda spinseek_gpu)
target_sources(spinseek_cuda PRIVATE ${made}.c)
if(WIN32)
  # The other headers beside it may be Linux's.
  file(CREATE_LINK ${headers}/cuda.h ${borrowed}/cuda.h SYMBOLIC)
else()
  target_include_directories(spinseek_cuda SYSTEM PRIVATE ${headers})
  get_filename_component(libraries ${headers}/../lib ABSOLUTE)
  target_compile_definitions(spinseek_cuda PRIVATE SPINSEEK_CUDA_LIBRARIES="${libraries}")
endif()

# For --version, such as "CUDA 13.0: sm_75 sm_90 compute_90". A compute_ is PTX.
list(JOIN code " " code)
set_target_properties(spinseek_cuda PROPERTIES SPINSEEK_DESCRIPTION "CUDA ${version}: ${code}"
                                               SPINSEEK_TOOLKIT ${toolkit})
