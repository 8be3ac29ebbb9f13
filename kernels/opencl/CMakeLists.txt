# Only the headers are needed: both libraries are loaded on demand.
find_path(OPENCL_HEADERS CL/cl.h)
find_path(CLFFT_HEADERS clFFT.h)
if(NOT OPENCL_HEADERS)
  message(STATUS "No OpenCL headers found: building without the OpenCL back end")
  return()
endif()

spinseek_module(opencl spinseek_gpu)
target_include_directories(spinseek_opencl SYSTEM PRIVATE ${OPENCL_HEADERS})
if(CLFFT_HEADERS)
  target_include_directories(spinseek_opencl SYSTEM PRIVATE ${CLFFT_HEADERS})
  target_compile_definitions(spinseek_opencl PRIVATE SPINSEEK_WITH_CLFFT)
else()
  message(STATUS "No clFFT header found: OpenCL will have only the fused transform")
endif()

# embed_kernels(FUNCTION FILE...): a function that gives the text of these files of kernels/.
function(embed_kernels function)
  list(TRANSFORM ARGN PREPEND kernels/ OUTPUT_VARIABLE files)
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${files}" -DFUNCTION=${function}
            -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${paths} embed.cmake
    VERBATIM)
  target_sources(spinseek_opencl PRIVATE ${embedded})
endfunction()

embed_kernels(
  shared_source
  common/portable.h
  common/fixed_point.h
  common/emission.h
  common/score.h
  common/survivor.h
  common/cascade.h
  gpu/records.h
  gpu/device/dialect.cl
  gpu/device/sieve.cl
  gpu/device/group_fft.cl
  gpu/device/two_pass.cl)
embed_kernels(
  portable_source
  gpu/device/pairs.cl
  gpu/device/fused.cl
  gpu/device/direct.cl
  gpu/device/library.cl
  gpu/device/cascade.cl
  gpu/device/rescore.cl)
embed_kernels(twins_source gpu/device/twins.cl)
