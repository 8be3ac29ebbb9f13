# BOINC has no pkg-config file. Debian's static API library is empty, so on Linux the shared ones are
# linked, and an app version carries them. For Windows and macOS, the builder brings the library.
set(SPINSEEK_BOINC_DIR "" CACHE PATH "BOINC's libraries for the target, in include/boinc and lib")
if(SPINSEEK_BOINC_DIR)
  set(where PATHS ${SPINSEEK_BOINC_DIR} PATH_SUFFIXES include/boinc lib NO_DEFAULT_PATH
            NO_CMAKE_FIND_ROOT_PATH REQUIRED)
else()
  set(where PATH_SUFFIXES boinc)
endif()
find_path(boinc_headers boinc_api.h ${where} NO_CACHE)
find_library(boinc_api boinc_api ${where} NO_CACHE)
find_library(boinc_base boinc ${where} NO_CACHE)
find_library(boinc_opencl boinc_opencl ${where} NO_CACHE)

set(sources assignment.cpp client.cpp task_summary.cpp volunteer_flags.cpp)
if(WIN32)
  list(APPEND sources opencl_calls_windows.cpp)
endif()

if((WIN32 OR APPLE) AND NOT SPINSEEK_BOINC_DIR AND EXISTS /usr/include/boinc/boinc_api.h)
  # Nothing can be linked, but Debian's headers show that our sources still compile.
  add_library(spinseek_boinc_sources OBJECT ${sources} main.cpp)
  target_include_directories(spinseek_boinc_sources SYSTEM
                             PRIVATE ${PROJECT_SOURCE_DIR}/cmake/boinc_stand_in /usr/include/boinc)
  target_compile_definitions(spinseek_boinc_sources PRIVATE SPINSEEK_WITH_BOINC_OPENCL)
  target_link_libraries(spinseek_boinc_sources PRIVATE spinseek_terminal spinseek_run)
  return()
endif()
if(NOT boinc_headers OR NOT boinc_api OR NOT boinc_base)
  message(WARNING "BOINC's API was not found (Debian: libboinc-app-dev): no spinseek_boinc")
  return()
endif()

add_library(spinseek_volunteer STATIC ${sources})
target_include_directories(spinseek_volunteer SYSTEM PRIVATE ${boinc_headers})
target_link_libraries(spinseek_volunteer PUBLIC spinseek_terminal spinseek_run)

# BOINC's way of finding the assigned OpenCL device calls the ICD loader, which Linux's app version
# carries too.
find_library(OPENCL_LOADER OpenCL)
if(WIN32)
  target_compile_definitions(spinseek_volunteer PRIVATE SPINSEEK_WITH_BOINC_OPENCL)
  # The linker would pass our OpenCL calls before BOINC's library asks for them.
  target_link_options(spinseek_volunteer INTERFACE -Wl,--undefined=clGetPlatformIDs)
  target_link_libraries(spinseek_volunteer PUBLIC spinseek_opencl ${boinc_opencl} ${boinc_api}
                                                  ${boinc_base} psapi)
elseif(APPLE)
  target_compile_definitions(spinseek_volunteer PRIVATE SPINSEEK_WITH_BOINC_OPENCL)
  target_link_libraries(spinseek_volunteer PUBLIC ${boinc_opencl} ${boinc_api} ${boinc_base}
                        "-framework OpenCL" "-framework Cocoa" "-framework IOKit")
elseif(boinc_opencl AND OPENCL_LOADER)
  target_compile_definitions(spinseek_volunteer PRIVATE SPINSEEK_WITH_BOINC_OPENCL)
  # Debian's build does not name the loader, and a linker may drop what only a library uses.
  target_link_libraries(
    spinseek_volunteer PUBLIC ${boinc_api} ${boinc_base} ${boinc_opencl}
                              -Wl,--push-state,--no-as-needed,${OPENCL_LOADER},--pop-state)
else()
  target_link_libraries(spinseek_volunteer PUBLIC ${boinc_api} ${boinc_base})
endif()

add_executable(spinseek_boinc main.cpp)
target_link_libraries(spinseek_boinc PRIVATE spinseek_volunteer spinseek_volunteer_commands)
