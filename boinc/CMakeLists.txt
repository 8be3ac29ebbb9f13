# BOINC has no pkg-config file. Debian's static API library is empty, so the shared ones are linked,
# and an app version carries them.
find_path(BOINC_INCLUDE_DIR boinc_api.h PATH_SUFFIXES boinc)
find_library(BOINC_API_LIBRARY boinc_api)
find_library(BOINC_LIBRARY boinc)
if(NOT BOINC_INCLUDE_DIR OR NOT BOINC_API_LIBRARY OR NOT BOINC_LIBRARY)
  message(WARNING "BOINC's API was not found (Debian: libboinc-app-dev): no spinseek_boinc")
  return()
endif()

add_library(spinseek_volunteer STATIC assignment.cpp client.cpp volunteer_flags.cpp)
target_include_directories(spinseek_volunteer SYSTEM PRIVATE ${BOINC_INCLUDE_DIR})
target_link_libraries(spinseek_volunteer PUBLIC spinseek_search ${BOINC_API_LIBRARY} ${BOINC_LIBRARY})

add_executable(spinseek_boinc main.cpp)
target_link_libraries(spinseek_boinc PRIVATE spinseek_volunteer spinseek_kernels)
target_compile_definitions(spinseek_boinc PRIVATE SPINSEEK_VERSION="${PROJECT_VERSION}")
set_target_properties(spinseek_boinc PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
