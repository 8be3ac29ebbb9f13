# BOINC has no pkg-config file. Debian's static API library is empty, so the shared ones are linked,
# and an app version carries them.
find_path(BOINC_INCLUDE_DIR boinc_api.h PATH_SUFFIXES boinc)
find_library(BOINC_API_LIBRARY boinc_api)
find_library(BOINC_LIBRARY boinc)
if(NOT BOINC_INCLUDE_DIR OR NOT BOINC_API_LIBRARY OR NOT BOINC_LIBRARY)
  message(WARNING "BOINC's API was not found (Debian: libboinc-app-dev): no spinseek_boinc")
  return()
endif()

add_library(spinseek_volunteer STATIC assignment.cpp client.cpp task_summary.cpp volunteer_flags.cpp)
target_include_directories(spinseek_volunteer SYSTEM PRIVATE ${BOINC_INCLUDE_DIR})
target_link_libraries(spinseek_volunteer PUBLIC spinseek_terminal spinseek_task ${BOINC_API_LIBRARY}
                                                ${BOINC_LIBRARY})

# BOINC's way of finding the assigned OpenCL device calls the ICD loader, which is carried too.
find_library(BOINC_OPENCL_LIBRARY boinc_opencl)
find_library(OPENCL_LOADER OpenCL)
if(BOINC_OPENCL_LIBRARY AND OPENCL_LOADER)
  target_compile_definitions(spinseek_volunteer PRIVATE SPINSEEK_WITH_BOINC_OPENCL)
  # Debian's build does not name the loader, and a linker may drop what only a library uses.
  target_link_libraries(
    spinseek_volunteer PUBLIC ${BOINC_OPENCL_LIBRARY}
                              -Wl,--push-state,--no-as-needed,${OPENCL_LOADER},--pop-state)
endif()

add_executable(spinseek_boinc main.cpp)
target_link_libraries(spinseek_boinc PRIVATE spinseek_volunteer spinseek_kernels spinseek_version)
set_target_properties(spinseek_boinc PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
