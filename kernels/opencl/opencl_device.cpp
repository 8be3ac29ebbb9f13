#include "kernels/opencl/opencl_device.h"

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "kernels/opencl/clfft_plan.h"
#include "kernels/opencl/program.h"
#include "kernels/opencl/same_cards.h"

namespace spinseek::opencl {
namespace {

// A platform that cannot list its devices has none.
std::vector<cl_device_id> all_devices() {
  cl_uint count = 0;
  if (SS_CL_FUNCTION(clGetPlatformIDs)(0, nullptr, &count) != CL_SUCCESS || count == 0) {
    throw DeviceUnavailable("no OpenCL driver is installed");
  }
  std::vector<cl_platform_id> platforms(count);
  SS_CL(clGetPlatformIDs, count, platforms.data(), nullptr);

  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    if (SS_CL_FUNCTION(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) !=
            CL_SUCCESS ||
        count == 0) {
      continue;
    }
    devices.resize(devices.size() + count);
    SS_CL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, &*(devices.end() - count), nullptr);
  }
  if (devices.empty()) throw DeviceUnavailable("no OpenCL driver has a device");
  return devices;
}

std::string device_name(cl_device_id device) {
  const std::string driver = platform_name(device);
  // NVIDIA's platform is "NVIDIA CUDA", which would read as the other back end.
  return fmt::format("{} ({})", device_text(device, CL_DEVICE_NAME),
                     driver.starts_with("NVIDIA") ? "NVIDIA" : driver);
}

class OpenclMarker : public gpu::Marker {
 public:
  explicit OpenclMarker(cl_command_queue queue) : queue_(queue) {}

  void place() override {
    cl_event event = nullptr;
    SS_CL_QUEUE(clEnqueueMarkerWithWaitList, queue_, 0, nullptr, &event);
    event_.reset(event);
    SS_CL_QUEUE(clFlush, queue_);
  }

  bool reached() override {
    cl_int state = CL_QUEUED;
    SS_CL_QUEUE(clGetEventInfo, event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                &state, nullptr);
    if (state < 0) check_queue(state, "a queued OpenCL command");
    return state == CL_COMPLETE;
  }

  void wait() override {
    cl_event event = event_.get();
    SS_CL_QUEUE(clWaitForEvents, 1, &event);
  }

 private:
  cl_command_queue queue_;
  Owned<cl_event> event_;
};

class OpenclDevice : public gpu::Device {
 public:
  OpenclDevice(cl_device_id device, std::size_t number, const DeviceChoice& choice)
      : context_(SS_CL_CREATE(clCreateContext, nullptr, 1, &device, nullptr, nullptr)),
        queue_(SS_CL_CREATE(clCreateCommandQueue, context_.get(), device, 0)),
        kernels_(build_kernels(context_.get(), device, queue_.get(), choice.cache_folder)),
        traits_{.name = fmt::format("OpenCL {}: {}", number, device_name(device)),
                .identity = device_identity(device),
                .fft_library = "clFFT",
                .group_size = kernels_.group_size,
                .multiprocessors = device_value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
                .largest_buffer = device_value<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                .memory_bytes = device_value<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
                .integrated = device_value<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
                .half_arithmetic = kernels_.twin_rows != nullptr} {}

  const gpu::Traits& traits() const override { return traits_; }

  // Drivers put off finding the memory until its first use, which is too late to ask for less.
  gpu::Memory allocate(u64 bytes) override {
    return found_memory([&] {
      cl_mem memory =
          SS_CL_CREATE(clCreateBuffer, context_.get(), CL_MEM_READ_WRITE, bytes, nullptr);
      gpu::Memory buffer{std::shared_ptr<_cl_mem>(memory, Release{}), memory, bytes};
      clear_bytes(buffer, std::min<u64>(bytes, sizeof(u32)));
      return buffer;
    });
  }

  // Mapping such a buffer is OpenCL's only way to page-locked memory.
  gpu::Memory allocate_host(u64 bytes) override {
    return found_memory([&] {
      const std::shared_ptr<_cl_mem> memory(
          SS_CL_CREATE(clCreateBuffer, context_.get(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                       bytes, nullptr),
          Release{});
      void* address = SS_CL_CREATE(clEnqueueMapBuffer, queue_.get(), memory.get(), CL_FALSE,
                                   CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr);
      const auto unmap = [memory, queue = queue_.get()](void* mapped) {
        SS_CL_FUNCTION(clEnqueueUnmapMemObject)(queue, memory.get(), mapped, 0, nullptr, nullptr);
      };
      return gpu::Memory{std::shared_ptr<void>(address, unmap), address, bytes};
    });
  }

  std::unique_ptr<gpu::LibraryFft> plan_fft(u32 log2_cells, u32 most_transforms) override {
    return plan_clfft(*this, context_.get(), queue_.get(), log2_cells, most_transforms);
  }

  void write_bytes(const gpu::Memory& to, const void* from, u64 bytes) override {
    SS_CL_QUEUE(clEnqueueWriteBuffer, queue_.get(), static_cast<cl_mem>(to.handle), CL_FALSE, 0,
                bytes, from, 0, nullptr, nullptr);
  }

  void read_bytes(void* to, const gpu::Memory& from, u64 bytes) override {
    SS_CL_QUEUE(clEnqueueReadBuffer, queue_.get(), static_cast<cl_mem>(from.handle), CL_FALSE, 0,
                bytes, to, 0, nullptr, nullptr);
  }

  void clear_bytes(const gpu::Memory& buffer, u64 bytes) override {
    const u32 zero = 0;
    SS_CL_QUEUE(clEnqueueFillBuffer, queue_.get(), static_cast<cl_mem>(buffer.handle), &zero,
                sizeof zero, 0, bytes, 0, nullptr, nullptr);
  }

  void launch(gpu::Kernel kernel, u32 groups, std::span<const gpu::Argument> arguments) override {
    cl_kernel code = kernels_.find(kernel);
    for (cl_uint i = 0; i < arguments.size(); ++i) {
      SS_CL_QUEUE(clSetKernelArg, code, i, arguments[i].bytes, arguments[i].value);
    }
    const std::size_t in_group = group_size(kernel);
    const std::size_t threads = groups * in_group;
    SS_CL_QUEUE(clEnqueueNDRangeKernel, queue_.get(), code, 1, nullptr, &threads, &in_group, 0,
                nullptr, nullptr);
  }

  std::unique_ptr<gpu::Marker> make_marker() override {
    return std::make_unique<OpenclMarker>(queue_.get());
  }

 private:
  // Some drivers have one code for a lack of memory and for a lost context. Only after the first
  // does the queue still work.
  gpu::Memory found_memory(const std::function<gpu::Memory()>& find) {
    try {
      gpu::Memory memory = find();
      drain();
      return memory;
    } catch (const MachineError& error) {
      drain();
      throw DeviceUnavailable("{}", error.what());
    }
  }

  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  Kernels kernels_;
  gpu::Traits traits_;
};

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> list;
  const std::vector<cl_device_id> devices = all_devices();
  const std::vector<std::optional<int>> same_cards = find_same_cards(devices);
  list.reserve(devices.size());
  for (cl_device_id device : devices) {
    list.push_back({"opencl", static_cast<int>(list.size()), device_name(device),
                    device_value<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE), is_gpu(device),
                    same_cards[list.size()]});
  }
  return list;
}

std::unique_ptr<gpu::Device> open_device(const DeviceChoice& choice) {
  const std::vector<cl_device_id> devices = all_devices();
  const std::size_t number =
      choice.opencl_device != nullptr
          ? std::find(devices.begin(), devices.end(), choice.opencl_device) - devices.begin()
          : choice.number.value();
  if (number >= devices.size()) {
    throw DeviceUnavailable("there is no such OpenCL device; this machine has {}, numbered from 0",
                            devices.size());
  }
  const std::string version = device_text(devices[number], CL_DEVICE_VERSION);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
    throw DeviceUnavailable("{} has {}, and 1.2 is needed", device_name(devices[number]), version);
  }
  return std::make_unique<OpenclDevice>(devices[number], number, choice);
}

}  // namespace spinseek::opencl
