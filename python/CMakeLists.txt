find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/spinseek)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS PROTECT_STACK call.cpp inbox.cpp module.cpp)
target_link_libraries(_core PRIVATE spinseek_commands)
# Another module's copy of the CUDA runtime, say, must not stand in for ours.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION spinseek COMPONENT python)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/licenses DESTINATION spinseek COMPONENT python)
  file(GLOB terms ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${terms} DESTINATION spinseek/licenses RENAME nanobind.txt COMPONENT python)
else()
  # With this folder of the build on its path, Python imports the package as it is in the tree.
  file(GLOB sources CONFIGURE_DEPENDS spinseek/*.py spinseek/*.pyi spinseek/py.typed)
  file(MAKE_DIRECTORY ${package})
  foreach(source ${sources})
    get_filename_component(name ${source} NAME)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
  endforeach()
  set(SPINSEEK_MODULE_PYTHON ${Python_EXECUTABLE} PARENT_SCOPE)
endif()
