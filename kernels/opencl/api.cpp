#include "kernels/opencl/api.h"

#include "base/error.h"
#include "base/platform.h"

namespace spinseek::opencl {

const gpu::SharedLibrary& loader() {
  static const gpu::SharedLibrary loaded({platform::library_file("OpenCL", 1)},
                                         "it needs an ICD loader");
  return loaded;
}

namespace {

bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
         status == CL_INVALID_BUFFER_SIZE;
}

}  // namespace

void check(cl_int status, std::string_view call) {
  if (is_out_of_memory(status)) {
    throw DeviceUnavailable("{}: out of memory (error {})", call, status);
  }
  switch (status) {
    case CL_SUCCESS:
      return;
    case CL_OUT_OF_RESOURCES:
      throw DeviceUnavailable("{}: out of resources (error {})", call, status);
    case CL_DEVICE_NOT_FOUND:
    case CL_DEVICE_NOT_AVAILABLE:
      throw DeviceUnavailable("{}: the device is not available (error {})", call, status);
    default:
      throw MachineError("{}: error {}", call, status);
  }
}

void check_queue(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS && !is_out_of_memory(status)) {
    throw DeviceLost("{}: error {}", call, status);
  }
  check(status, call);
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

std::string platform_name(cl_device_id device) {
  auto* platform = device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM);
  return queried_text([&](std::size_t size, void* value, std::size_t* size_out) {
    SS_CL(clGetPlatformInfo, platform, CL_PLATFORM_NAME, size, value, size_out);
  });
}

bool is_gpu(cl_device_id device) {
  return (device_value<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
}

}  // namespace spinseek::opencl
