#include "kernels/gpu/device.h"

#include "base/platform.h"

namespace spinseek::gpu {

void Device::drain() {
  const std::unique_ptr<Marker> marker = make_marker();
  marker->place();
  while (!marker->reached()) platform::sleep(50e-6);
}

}  // namespace spinseek::gpu
