// OpenCL 1.2 through the ICD loader, which is opened on demand so that the program starts without.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "kernels/gpu/shared_library.h"

namespace spinseek::opencl {

const gpu::SharedLibrary& loader();

// Throws, naming the call: DeviceUnavailable for a lack of memory or of the device, else
// MachineError.
void check(cl_int status, std::string_view call);

// This checks a call that queues work, or the status of a queued command. Drivers report a reset
// there under many codes, some of them their own, so any failure but a plain lack of memory throws
// DeviceLost.
void check_queue(cl_int status, std::string_view call);

#define SS_CL_FUNCTION(function) SS_SYMBOL(::spinseek::opencl::loader(), function)
#define SS_CL(function, ...) \
  ::spinseek::opencl::check(SS_CL_FUNCTION(function)(__VA_ARGS__), #function)

#define SS_CL_QUEUE(function, ...) \
  ::spinseek::opencl::check_queue(SS_CL_FUNCTION(function)(__VA_ARGS__), #function)

// For the calls that return an object, and their status through a last argument.
template <class Function, class... Arguments>
auto create(Function function, const char* name, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto object = function(arguments..., &status);
  check(status, name);
  return object;
}
#define SS_CL_CREATE(function, ...) \
  ::spinseek::opencl::create(SS_CL_FUNCTION(function), #function, __VA_ARGS__)

// A failure to release an object comes too late to matter.
struct Release {
  void operator()(cl_context object) const;
  void operator()(cl_command_queue object) const;
  void operator()(cl_program object) const;
  void operator()(cl_kernel object) const;
  void operator()(cl_mem object) const;
  void operator()(cl_event object) const;
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

// Text that `query(size, value, size_out)` fetches, without its terminator.
template <class Query>
std::string queried_text(Query query) {
  std::size_t size = 0;
  query(0, nullptr, &size);
  std::string text(size, '\0');
  query(size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

std::string device_text(cl_device_id device, cl_device_info what);
std::string platform_name(cl_device_id device);
bool is_gpu(cl_device_id device);

template <class T>
T device_value(cl_device_id device, cl_device_info what) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles
  SS_CL(clGetDeviceInfo, device, what, sizeof(T), &value, nullptr);
  return value;
}

}  // namespace spinseek::opencl
