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
  Owned<cl_kernel> fp16_columns;       // null without half arithmetic
  Owned<cl_kernel> fp16_rows;

  cl_kernel find(gpu::Kernel kernel) const {
    if (kernel == gpu::Kernel::fp16_columns) return fp16_columns.get();
    if (kernel == gpu::Kernel::fp16_rows) return fp16_rows.get();
    return list.at(static_cast<std::size_t>(kernel)).get();
  }
};

// The device's model and driver.
std::string device_identity(cl_device_id device);

// For the largest work-group that the device can run them with. A failed build logs what the
// compiler said, and throws MachineError. An empty `cache_folder` means no cache.
// `insist_on_fp16` tries half arithmetic unadvertised, which NVIDIA's compiler accepts.
Kernels build_kernels(cl_context context, cl_device_id device,
                      const std::filesystem::path& cache_folder, bool insist_on_fp16);

// All of kernels/common and kernels/gpu/device as one text, which the build embeds.
std::string_view kernel_source();

}  // namespace spinseek::opencl
