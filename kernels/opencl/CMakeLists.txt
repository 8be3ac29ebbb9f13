# Only the headers are needed: both libraries are loaded on demand.
find_path(OPENCL_HEADERS CL/cl.h)
find_path(CLFFT_HEADERS clFFT.h)
if(NOT OPENCL_HEADERS OR NOT CLFFT_HEADERS)
  message(STATUS "No OpenCL or clFFT headers found: building without the OpenCL back end")
  return()
endif()

set(kernel_files
    kernels/common/portable.h
    kernels/common/fixed_point.h
    kernels/common/emission.h
    kernels/common/score.h
    kernels/common/survivor.h
    kernels/common/follow.h
    kernels/common/cascade.h
    kernels/gpu/records.h
    kernels/gpu/device/dialect.cl
    kernels/gpu/device/sieve.cl
    kernels/gpu/device/pairs.cl
    kernels/gpu/device/group_fft.cl
    kernels/gpu/device/fused.cl
    kernels/gpu/device/library.cl
    kernels/gpu/device/cascade.cl
    kernels/gpu/device/exact.cl)
list(TRANSFORM kernel_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE kernel_paths)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/kernel_source.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${kernel_files}"
          -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${kernel_paths} embed.cmake
  VERBATIM)

spinseek_module(opencl spinseek_gpu)
target_sources(spinseek_opencl PRIVATE ${embedded})
target_include_directories(spinseek_opencl SYSTEM PRIVATE ${OPENCL_HEADERS} ${CLFFT_HEADERS})
