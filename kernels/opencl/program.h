// Our kernels, compiled for one device.
#pragma once

#include <filesystem>
#include <vector>

#include "kernels/gpu/kernel_list.h"
#include "kernels/opencl/api.h"

namespace spinseek::opencl {

struct Kernels {
  u32 group_size = 0;
  std::vector<Owned<cl_kernel>> list;  // the portable ones, in the order of gpu::Kernel
  Owned<cl_kernel> twin_columns;       // null without half arithmetic
  Owned<cl_kernel> twin_rows;

  cl_kernel find(gpu::Kernel kernel) const {
    if (kernel == gpu::Kernel::twin_columns) return twin_columns.get();
    if (kernel == gpu::Kernel::twin_rows) return twin_rows.get();
    return list.at(static_cast<std::size_t>(kernel)).get();
  }
};

// The device's model and driver.
std::string device_identity(cl_device_id device);

// For the largest work-group that the device can run them with. A failed build logs what the
// compiler said, and throws MachineError. An empty `cache_folder` means no cache.
Kernels build_kernels(cl_context context, cl_device_id device, cl_command_queue queue,
                      const std::filesystem::path& cache_folder);

// The texts that the build embeds. A program is the first and one of the others.
std::string_view shared_source();
std::string_view portable_source();
std::string_view twins_source();

}  // namespace spinseek::opencl
