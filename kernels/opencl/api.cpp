#include "kernels/opencl/api.h"

#include "base/error.h"
#include "base/platform.h"

namespace spinseek::opencl {

const gpu::SharedLibrary& loader() {
  static const gpu::SharedLibrary loaded({platform::library_file("OpenCL", 1)},
                                         "it needs an ICD loader");
  return loaded;
}

void check(cl_int status, std::string_view call) {
  switch (status) {
    case CL_SUCCESS:
      return;
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
      throw DeviceUnavailable("{}: out of memory (error {})", call, status);
    case CL_OUT_OF_RESOURCES:
      throw DeviceUnavailable("{}: out of resources (error {})", call, status);
    case CL_DEVICE_NOT_FOUND:
    case CL_DEVICE_NOT_AVAILABLE:
      throw DeviceUnavailable("{}: the device is not available (error {})", call, status);
    default:
      throw MachineError("{}: error {}", call, status);
  }
}

void Release::operator()(cl_context object) const { SS_CL_FUNCTION(clReleaseContext)(object); }
void Release::operator()(cl_command_queue object) const {
  SS_CL_FUNCTION(clReleaseCommandQueue)(object);
}
void Release::operator()(cl_program object) const { SS_CL_FUNCTION(clReleaseProgram)(object); }
void Release::operator()(cl_kernel object) const { SS_CL_FUNCTION(clReleaseKernel)(object); }
void Release::operator()(cl_mem object) const { SS_CL_FUNCTION(clReleaseMemObject)(object); }
void Release::operator()(cl_event object) const { SS_CL_FUNCTION(clReleaseEvent)(object); }

std::string device_text(cl_device_id device, cl_device_info what) {
  return queried_text([&](std::size_t size, void* value, std::size_t* size_out) {
    SS_CL(clGetDeviceInfo, device, what, size, value, size_out);
  });
}

}  // namespace spinseek::opencl
