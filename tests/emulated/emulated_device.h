// A device that runs the CUDA kernels' own source on the host. It shows their logic and their
// rounding, and nothing of nvcc, a driver or a race.
#pragma once

#include <memory>
#include <vector>

#include "kernels/gpu/device.h"

namespace spinseek::emulated {

struct Card {
  u32 multiprocessors;
  bool split_barriers = true;
  u32 tensor_roundings = 1;
};

std::unique_ptr<gpu::Device> make_device(Card card);

// Returns the bytes of each of the kernel's arguments.
std::vector<std::size_t> argument_sizes(gpu::Kernel kernel);

}  // namespace spinseek::emulated
