find_package(doctest REQUIRED)

# A file whose every case was skipped exits with this status, and shows as skipped. One in which
# other cases passed shows as passed, and adds the skipped ones to a list that CTest prints last.
set(skipped 77)
set(skipped_cases ${PROJECT_BINARY_DIR}/skipped_cases.txt)
configure_file(CTestCustom.cmake.in ${PROJECT_BINARY_DIR}/CTestCustom.cmake @ONLY)

add_library(spinseek_test_support STATIC support/testing.cpp)
target_link_libraries(spinseek_test_support PUBLIC spinseek_settings spinseek_base
                                                   doctest::doctest)
target_compile_definitions(spinseek_test_support PRIVATE SPINSEEK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                         SPINSEEK_SKIPPED_CASES="${skipped_cases}")

add_library(spinseek_test_workloads STATIC support/workloads.cpp)
target_link_libraries(spinseek_test_workloads PUBLIC spinseek_test_support spinseek_cpu)

add_executable(many_results support/many_results.cpp)
target_link_libraries(many_results PRIVATE spinseek_unit)

# spinseek_tests(LIBRARY...): one program of this folder's .cpp files. Each *_test.cpp is a CTest
# test of its own, so keep cases that need data or a GPU in files apart.
function(spinseek_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${folder}_tests ${sources})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${folder}_tests PRIVATE spinseek_test_support ${ARGN})
  # Test cases are mostly macros, which are slow to optimise and gain nothing by it.
  target_compile_options(${folder}_tests PRIVATE -O1)
  foreach(source ${sources})
    if(source MATCHES "/([a-z0-9_]+)_test.cpp$")
      add_test(NAME ${folder}.${CMAKE_MATCH_1}
               COMMAND ${folder}_tests --source-file=*/${CMAKE_MATCH_1}_test.cpp)
      set_tests_properties(${folder}.${CMAKE_MATCH_1} PROPERTIES SKIP_RETURN_CODE ${skipped})
    endif()
  endforeach()
endfunction()

file(GLOB modules CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(module ${modules})
  get_filename_component(folder ${module} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# Tests of the built programs, as users run them. The system's Python comes first because the
# distribution's pytest belongs to it.
find_program(SPINSEEK_PYTHON python3 HINTS /usr/bin REQUIRED)
set(environment SPINSEEK_BUILD=${PROJECT_BINARY_DIR} SPINSEEK_SKIPPED_CASES=${skipped_cases})
file(GLOB scripts CONFIGURE_DEPENDS */test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE ".*/([a-z0-9_]+)/test_([a-z0-9_]+).py$" "\\1.\\2" name ${script})
  set(python ${SPINSEEK_PYTHON})
  if(name MATCHES "^python[.]" AND SPINSEEK_MODULE_PYTHON)
    set(python ${SPINSEEK_MODULE_PYTHON})
  endif()
  add_test(NAME ${name} COMMAND ${python} -B -m pytest -q ${script})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skipped} ENVIRONMENT "${environment}")
endforeach()
