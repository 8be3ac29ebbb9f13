// An OpenCL driver whose GPUs are of no use: the first has OpenCL 1.1, and the second fails when it
// is asked for a context.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

struct _cl_platform_id {
  cl_icd_dispatch* calls;
};
struct _cl_device_id {
  cl_icd_dispatch* calls;
  std::string_view version;
};

namespace {

cl_icd_dispatch calls;
_cl_platform_id platform{&calls};
std::array<_cl_device_id, 2> devices{{{&calls, "OpenCL 1.1 old"}, {&calls, "OpenCL 1.2 broken"}}};

cl_int answer(const void* from, std::size_t bytes, void* to, std::size_t* size) {
  if (to != nullptr) std::memcpy(to, from, bytes);
  if (size != nullptr) *size = bytes;
  return CL_SUCCESS;
}

// Of a literal, so that its terminator follows.
cl_int answer(std::string_view text, void* to, std::size_t* size) {
  return answer(text.data(), text.size() + 1, to, size);
}

cl_int device_ids(cl_platform_id, cl_device_type type, cl_uint room, cl_device_id* ids,
                  cl_uint* count) {
  if ((type & CL_DEVICE_TYPE_GPU) == 0) return CL_DEVICE_NOT_FOUND;
  for (cl_uint i = 0; i < std::min<cl_uint>(room, devices.size()); ++i) ids[i] = &devices.at(i);
  if (count != nullptr) *count = devices.size();
  return CL_SUCCESS;
}

cl_int device_info(cl_device_id device, cl_device_info what, std::size_t room, void* to,
                   std::size_t* size) {
  const void* const owner = &platform;
  const cl_ulong number = what == CL_DEVICE_TYPE ? CL_DEVICE_TYPE_GPU : 1 << 30;
  if (what == CL_DEVICE_PLATFORM) return answer(&owner, sizeof owner, to, size);
  if (what == CL_DEVICE_NAME || what == CL_DEVICE_VERSION) return answer(device->version, to, size);
  return answer(&number, std::min(room, sizeof number), to, size);
}

cl_context create_context(const cl_context_properties*, cl_uint, const cl_device_id*,
                          void (*)(const char*, const void*, std::size_t, void*), void*,
                          cl_int* status) {
  *status = CL_INVALID_OPERATION;
  return nullptr;
}

}  // namespace

extern "C" {

cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info what, std::size_t, void* to,
                         std::size_t* size) {
  return answer(what == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Old", to, size);
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  calls.clGetPlatformInfo = clGetPlatformInfo;
  calls.clGetDeviceIDs = device_ids;
  calls.clGetDeviceInfo = device_info;
  calls.clCreateContext = create_context;
  if (room > 0) *platforms = &platform;
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* name) {
  return std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0
             ? reinterpret_cast<void*>(clIcdGetPlatformIDsKHR)
             : nullptr;
}
}
