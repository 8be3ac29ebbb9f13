#include "kernels/gpu/device.h"

#include <chrono>
#include <thread>

namespace spinseek::gpu {

void Device::drain() {
  const std::unique_ptr<Marker> marker = make_marker();
  marker->place();
  while (!marker->reached()) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

}  // namespace spinseek::gpu
