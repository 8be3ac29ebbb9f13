#include "kernels/opencl/program.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <sstream>

#include "base/error.h"
#include "base/log.h"
#include "kernels/gpu/cache.h"
#include "kernels/gpu/records.h"

namespace spinseek::opencl {
namespace {

constexpr u64 kSmallestGroup = 16;

#define SS_NAME(name, threads) #name,
constexpr std::array kKernelNames{SS_PORTABLE_KERNELS(SS_NAME)};

void log_build(cl_program program, cl_device_id device) {
  std::istringstream lines(queried_text([&](std::size_t size, void* value, std::size_t* size_out) {
    SS_CL(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, size, value, size_out);
  }));
  for (std::string line; std::getline(lines, line);) log::line(line);
}

cl_int build(cl_program program, cl_device_id device, const std::string& options) {
  return SS_CL_FUNCTION(clBuildProgram)(program, 1, &device, options.c_str(), nullptr, nullptr);
}

Owned<cl_program> from_source(cl_context context, cl_device_id device, const std::string& options,
                              const std::string& source) {
  const char* text = source.data();
  const std::size_t length = source.size();
  Owned<cl_program> program(SS_CL_CREATE(clCreateProgramWithSource, context, 1, &text, &length));
  const cl_int status = build(program.get(), device, options);
  if (status != CL_SUCCESS) log_build(program.get(), device);
  check(status, "clBuildProgram");
  return program;
}

// Null if the driver no longer takes it.
Owned<cl_program> from_binary(cl_context context, cl_device_id device, const std::string& options,
                              const std::string& binary) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t length = binary.size();
  cl_int status = CL_SUCCESS;
  Owned<cl_program> program(SS_CL_FUNCTION(clCreateProgramWithBinary)(context, 1, &device, &length,
                                                                      &bytes, nullptr, &status));
  if (status != CL_SUCCESS || build(program.get(), device, options) != CL_SUCCESS) return nullptr;
  return program;
}

std::string binary_of(cl_program program) {
  std::size_t size = 0;
  SS_CL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string binary(size, '\0');
  char* place = binary.data();
  if (size > 0)
    SS_CL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof place, &place, nullptr);
  return binary;
}

Owned<cl_program> compiled(cl_context context, cl_device_id device, const std::string& options,
                           std::string_view own_source, const std::filesystem::path& cache_folder) {
  const std::string source = std::string(shared_source()).append(own_source);
  const gpu::CacheEntry cache(cache_folder, "kernels", device_identity(device) + options + source);
  if (const std::optional<std::string> binary = cache.read()) {
    if (Owned<cl_program> program = from_binary(context, device, options, *binary)) return program;
  }
  Owned<cl_program> program = from_source(context, device, options, source);
  if (!cache_folder.empty()) cache.write(binary_of(program.get()));
  return program;
}

// Registers and local memory may limit a kernel to less than the device's own limit.
bool fits(cl_kernel kernel, cl_device_id device, u64 group_size) {
  std::size_t most_threads = 0;
  cl_ulong local_bytes = 0;
  SS_CL(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most_threads,
        &most_threads, nullptr);
  SS_CL(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
        &local_bytes, nullptr);
  return most_threads >= group_size &&
         local_bytes <= device_value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
}

// NVIDIA's compiler takes half arithmetic without saying so, but most of its cards before compute
// capability 7 are slow at it.
bool may_have_halves(cl_device_id device) {
  constexpr cl_device_info kNvidiaGeneration = 0x4000;  // CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV
  const std::string extensions = device_text(device, CL_DEVICE_EXTENSIONS);
  if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    return device_value<cl_uint>(device, kNvidiaGeneration) >= 7;
  }
  return extensions.find("cl_khr_fp16") != std::string::npos;
}

bool halves_round_well(cl_context context, cl_command_queue queue, cl_program program) {
  std::array<cl_half, 4> values{0x0100, 0x3400, 0x6400, 0x3a00};
  const Owned<cl_kernel> probe(SS_CL_CREATE(clCreateKernel, program, "probe_halves"));
  const Owned<cl_mem> buffer(SS_CL_CREATE(clCreateBuffer, context,
                                          CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof values,
                                          values.data()));
  cl_mem handle = buffer.get();
  const std::size_t one = 1;
  SS_CL(clSetKernelArg, probe.get(), 0, sizeof(void*), &handle);
  SS_CL(clEnqueueNDRangeKernel, queue, probe.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr);
  SS_CL(clEnqueueReadBuffer, queue, handle, CL_TRUE, 0, sizeof values, values.data(), 0, nullptr,
        nullptr);
  return values[0] == 0x0040 && values[1] == 0x6401;
}

void add_twins(Kernels& kernels, cl_context context, cl_device_id device, cl_command_queue queue,
               const std::string& options, const std::filesystem::path& cache_folder) {
  try {
    const Owned<cl_program> program =
        compiled(context, device, options + " -D SS_HALF_ARITHMETIC", twins_source(), cache_folder);
    Owned<cl_kernel> columns(SS_CL_CREATE(clCreateKernel, program.get(), "twin_columns"));
    Owned<cl_kernel> rows(SS_CL_CREATE(clCreateKernel, program.get(), "twin_rows"));
    if (fits(columns.get(), device, kernels.group_size) &&
        fits(rows.get(), device, kernels.group_size) &&
        halves_round_well(context, queue, program.get())) {
      kernels.twin_columns = std::move(columns);
      kernels.twin_rows = std::move(rows);
    }
  } catch (const MachineError& error) {
    log::info("Doing without half arithmetic: {}", error.what());
  }
}

}  // namespace

std::string device_identity(cl_device_id device) {
  return fmt::format("{} {} {} {}", device_text(device, CL_DEVICE_VENDOR),
                     device_text(device, CL_DEVICE_NAME), device_text(device, CL_DEVICE_VERSION),
                     device_text(device, CL_DRIVER_VERSION));
}

Kernels build_kernels(cl_context context, cl_device_id device, cl_command_queue queue,
                      const std::filesystem::path& cache_folder) {
  const u64 largest = std::min<u64>(
      {SS_FULL_GROUP, device_value<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
       device_value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE) / (SS_THREAD_POINTS * 8)});
  // Oclgrind takes the harmless plain reads of atomically raised words for races.
  const bool simulated = device_text(device, CL_DEVICE_NAME).starts_with("Oclgrind");

  for (u64 size = std::bit_floor(largest); size >= kSmallestGroup; size /= 2) {
    const std::string options = fmt::format("-cl-std=CL1.2 -w -cl-mad-enable -D SS_GROUP={}U{}",
                                            size, simulated ? " -D SS_ATOMIC_READS" : "");
    const Owned<cl_program> program =
        compiled(context, device, options, portable_source(), cache_folder);
    Kernels kernels;
    kernels.group_size = static_cast<u32>(size);
    bool all_fit = true;
    for (const char* name : kKernelNames) {
      const auto kernel = static_cast<gpu::Kernel>(kernels.list.size());
      kernels.list.emplace_back(SS_CL_CREATE(clCreateKernel, program.get(), name));
      all_fit &= fits(kernels.list.back().get(), device, gpu::group_size(kernel, size));
    }
    if (all_fit) {
      if (may_have_halves(device)) {
        add_twins(kernels, context, device, queue, options, cache_folder);
      }
      return kernels;
    }
  }
  throw DeviceUnavailable("{} cannot run work-groups of {} threads with 17 KiB of local memory",
                          device_text(device, CL_DEVICE_NAME), kSmallestGroup);
}

}  // namespace spinseek::opencl
