# What `cmake --install` installs, and CPack's packages of it.
include(GNUInstallDirs)
include(licenses.cmake)
include(old_glibc.cmake)

if(WIN32)
  set(CMAKE_INSTALL_BINDIR .)
  set(CMAKE_INSTALL_DOCDIR .)
endif()
install(TARGETS spinseek DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES ../README.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ../docs ../config ${licenses} DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(manual)
endif()

set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_VENDOR "The spinseek authors")
set(CPACK_PACKAGE_CONTACT "The spinseek authors" CACHE STRING "The maintainer that a .deb names")
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/finish_package.cmake)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "spinseek searches Fermi-LAT and other photon lists for pulsars, on CUDA, OpenCL
or the CPU. It plans a search, runs it here or cuts it into work units for a
cluster or a BOINC project, and writes timing solutions and a report.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened on demand, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, libclfft2")
include(CPack)
