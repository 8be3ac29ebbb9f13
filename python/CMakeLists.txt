find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The module and the command share one copy of the code, and of the GPUs' kernels.
add_library(spinseek_shared SHARED)
target_link_libraries(spinseek_shared PRIVATE spinseek_commands)
# Another module's copy of a template, such as one of CLI11's, must not stand in for ours.
target_link_options(spinseek_shared PRIVATE LINKER:-Bsymbolic-functions,--no-undefined)

# With nanobind's own code in a package of its own, one module serves every Python from 3.11 on.
# That package's name becomes a macro, in which clang-tidy would take a hyphen for a minus.
nanobind_add_module(
  _core BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend STABLE_ABI_VERSION 3.11
  NB_SUPPRESS_WARNINGS PROTECT_STACK call.cpp inbox.cpp module.cpp)
# The archive comes last, and so adds only what no command uses.
target_link_libraries(_core PRIVATE spinseek_shared spinseek_api)

add_executable(spinseek_command ../app/cli/main.cpp)
target_link_libraries(spinseek_command PRIVATE spinseek_shared spinseek_settings)

set(package ${CMAKE_CURRENT_BINARY_DIR}/spinseek)
set(binaries spinseek_shared _core spinseek_command)
set_target_properties(spinseek_shared spinseek_command PROPERTIES OUTPUT_NAME spinseek)
set_target_properties(${binaries} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
                                             RUNTIME_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)

if(SKBUILD)
  install(TARGETS ${binaries} DESTINATION spinseek COMPONENT python)
  install(FILES _spinseek_command.py DESTINATION . COMPONENT python)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/licenses DESTINATION spinseek COMPONENT python)
  file(GLOB terms ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${terms} DESTINATION spinseek/licenses RENAME nanobind.txt COMPONENT python)
else()
  # With this folder of the build on its path, Python imports the package as it is in the tree.
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py spinseek/*.py
       spinseek/*.pyi spinseek/py.typed)
  file(MAKE_DIRECTORY ${package})
  foreach(source ${sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source}
         SYMBOLIC)
  endforeach()
  set(SPINSEEK_MODULE_PYTHON ${Python_EXECUTABLE} PARENT_SCOPE)
endif()
