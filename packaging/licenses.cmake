# Gathers, in the folder ${licenses}, the terms of the code that is compiled into the programs.
# libraries.py adds those of the shared libraries that a package carries.
set(licenses ${PROJECT_BINARY_DIR}/licenses)
file(REMOVE_RECURSE ${licenses})
file(MAKE_DIRECTORY ${licenses})

set(packages libcli11-dev libfmt-dev libhwy-dev nlohmann-json3-dev)
if(NOT SPINSEEK_CRUNCHER)
  # Boost.Math is compiled in too, but its licence asks for no notice with compiled code.
  list(APPEND packages libeigen3-dev libexpat1-dev)
endif()
if(WIN32)
  list(APPEND packages gcc-mingw-w64-base libz-mingw-w64-dev mingw-w64-common)
elseif(CMAKE_CROSSCOMPILING)
  list(APPEND packages zlib1g-dev)
endif()
foreach(package ${packages})
  if(EXISTS /usr/share/doc/${package}/copyright)
    configure_file(/usr/share/doc/${package}/copyright ${licenses}/${package}.txt COPYONLY)
  endif()
endforeach()
# Debian's notes refer to these for Highway and Eigen.
foreach(common Apache-2.0 MPL-2.0)
  if(EXISTS /usr/share/common-licenses/${common})
    configure_file(/usr/share/common-licenses/${common} ${licenses}/${common}.txt COPYONLY)
  endif()
endforeach()

if(TARGET spinseek_cuda)
  # The kernels hold code from the runtime's headers.
  # Where NVIDIA's installer, its wheels, its packages and Debian's put the runtime's licence.
  get_target_property(toolkit spinseek_cuda SPINSEEK_TOOLKIT)
  file(GLOB places ${toolkit}/EULA.txt ${toolkit}/*/nvidia_cuda_runtime-*/licenses/License.txt
       /usr/share/doc/cuda-cudart-*/copyright /usr/share/doc/nvidia-cuda-dev/copyright)
  list(POP_FRONT places place)
  set(SPINSEEK_CUDA_LICENSE "${place}" CACHE FILEPATH "The licence of the CUDA runtime")
  if(SPINSEEK_CUDA_LICENSE)
    configure_file(${SPINSEEK_CUDA_LICENSE} ${licenses}/cuda-runtime.txt COPYONLY)
  else()
    message(WARNING "CUDA's licence was not found; before packaging, set SPINSEEK_CUDA_LICENSE")
  endif()
endif()
