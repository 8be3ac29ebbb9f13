// The three OpenCL calls that BOINC's library makes. They go through our loader, so that the
// program starts on a host without OpenCL.dll. Each throws DeviceUnavailable there.
#include "kernels/opencl/api.h"

// NOLINTBEGIN(readability-identifier-naming): the names are OpenCL's
cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms) {
  return SS_CL_FUNCTION(clGetPlatformIDs)(num_entries, platforms, num_platforms);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id* devices, cl_uint* num_devices) {
  return SS_CL_FUNCTION(clGetDeviceIDs)(platform, device_type, num_entries, devices, num_devices);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void* param_value, size_t* param_value_size_ret) {
  return SS_CL_FUNCTION(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                         param_value_size_ret);
}
// NOLINTEND(readability-identifier-naming)
