// A device that runs the CUDA kernels' own source on the host. It shows their logic and their
// rounding, and nothing of nvcc, a driver or a race.
#pragma once

#include <memory>

#include "kernels/gpu/device.h"

namespace spinseek::emulated {

struct Card {
  u32 multiprocessors;
  bool split_barriers = true;
};

std::unique_ptr<gpu::Device> make_device(Card card);

}  // namespace spinseek::emulated
