// A layer of the OpenCL loader, named by OPENCL_LAYERS, that shows every device as a GPU, and may
// lose its context. The environment may set:
//
//   FAKE_DRIVER_NAME        the devices' name
//   FAKE_DRIVER_BUSES       a digit for each platform: its device's PCI bus, or 0 if it does not
//   say FAKE_DRIVER_QUIET_LOSS  1 if only the events' statuses tell of a loss
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "tests/kernels/fake_driver/context_loss.h"

namespace {

const cl_icd_dispatch* real;
cl_icd_dispatch calls;
fake_driver::ContextLoss loss(CL_OUT_OF_RESOURCES);

cl_int give(const void* from, std::size_t bytes, void* to, std::size_t* size) {
  if (to != nullptr) std::memcpy(to, from, bytes);
  if (size != nullptr) *size = bytes;
  return CL_SUCCESS;
}

cl_int give_text(const char* text, void* to, std::size_t* size) {
  return give(text, std::strlen(text) + 1, to, size);
}

cl_uint bus_of(cl_device_id device) {
  const char* buses = std::getenv("FAKE_DRIVER_BUSES");
  if (buses == nullptr) return 0;
  cl_platform_id own = nullptr;
  real->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(void*), &own, nullptr);
  std::array<cl_platform_id, 8> all{};
  real->clGetPlatformIDs(all.size(), all.data(), nullptr);
  return std::string_view(buses).at(std::ranges::find(all, own) - all.begin()) - '0';
}

// The BOINC client passes over PoCL by its name.
cl_int platform_info(cl_platform_id platform, cl_platform_info what, std::size_t room, void* to,
                     std::size_t* size) {
  if (what == CL_PLATFORM_NAME || what == CL_PLATFORM_VENDOR) return give_text("Fake", to, size);
  return real->clGetPlatformInfo(platform, what, room, to, size);
}

cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* ids,
                  cl_uint* count) {
  if ((type & CL_DEVICE_TYPE_GPU) == 0) return CL_DEVICE_NOT_FOUND;
  return real->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, count);
}

cl_int device_info(cl_device_id device, cl_device_info what, std::size_t room, void* to,
                   std::size_t* size) {
  const cl_device_type type = CL_DEVICE_TYPE_GPU;
  const cl_uint vendor = 0x1234;
  const cl_device_pci_bus_info_khr address{0, bus_of(device), 0, 0};
  const char* name = std::getenv("FAKE_DRIVER_NAME");
  switch (what) {
    case CL_DEVICE_TYPE:
      return give(&type, sizeof type, to, size);
    case CL_DEVICE_NAME:
      return give_text(name != nullptr ? name : "fake OpenCL card", to, size);
    case CL_DEVICE_VENDOR:
      return give_text("Fake", to, size);
    case CL_DEVICE_VENDOR_ID:
      return give(&vendor, sizeof vendor, to, size);
    case CL_DEVICE_EXTENSIONS:
      return give_text(address.pci_bus != 0 ? "cl_khr_pci_bus_info" : "", to, size);
    case CL_DEVICE_PCI_BUS_INFO_KHR:
      return give(&address, sizeof address, to, size);
    default:
      return real->clGetDeviceInfo(device, what, room, to, size);
  }
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* from,
                     cl_int* status) {
  loss.start();
  return real->clCreateBuffer(context, flags, bytes, from, status);
}

// A real reset ends all that was queued, so nothing writes to the host's memory afterwards.
template <auto kCall, class... Arguments>
cl_int unless_lost(cl_command_queue queue, Arguments... arguments) {
  if (loss.call() == 0) return (real->*kCall)(queue, arguments...);
  real->clFinish(queue);
  return fake_driver::setting("FAKE_DRIVER_QUIET_LOSS", 0) != 0 ? CL_SUCCESS : loss.status();
}

cl_int event_info(cl_event event, cl_event_info what, std::size_t room, void* to,
                  std::size_t* size) {
  const cl_int status = loss.status();
  if (status == 0) return real->clGetEventInfo(event, what, room, to, size);
  real->clWaitForEvents(1, &event);
  return give(&status, sizeof status, to, size);
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  const cl_int status = real->clWaitForEvents(count, events);
  return loss.status() == 0 ? status : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

}  // namespace

extern "C" {

cl_int clGetLayerInfo(cl_layer_info param_name, size_t /*param_value_size*/, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return give(&version, sizeof version, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  real = target_dispatch;
  calls.clGetPlatformInfo = platform_info;
  calls.clGetDeviceIDs = device_ids;
  calls.clGetDeviceInfo = device_info;
  calls.clCreateBuffer = create_buffer;
  calls.clEnqueueFillBuffer = unless_lost<&cl_icd_dispatch::clEnqueueFillBuffer>;
  calls.clEnqueueNDRangeKernel = unless_lost<&cl_icd_dispatch::clEnqueueNDRangeKernel>;
  calls.clEnqueueReadBuffer = unless_lost<&cl_icd_dispatch::clEnqueueReadBuffer>;
  calls.clEnqueueWriteBuffer = unless_lost<&cl_icd_dispatch::clEnqueueWriteBuffer>;
  calls.clFlush = unless_lost<&cl_icd_dispatch::clFlush>;
  calls.clGetEventInfo = event_info;
  calls.clWaitForEvents = wait_for_events;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof calls / sizeof(void*));
  *layer_dispatch_ret = &calls;
  return CL_SUCCESS;
}
}
