#include "kernels/devices.h"

#include "app/runtime/error.h"
#include "app/runtime/log.h"
#ifdef SPINSEEK_WITH_CPU
#include "kernels/cpu/cpu_backend.h"
#endif

namespace spinseek {

DeviceList list_devices() {
  DeviceList list;
#ifdef SPINSEEK_WITH_CPU
  list.devices.push_back({"cpu", 0, cpu_name(), 0, false});
#endif
  return list;
}

std::unique_ptr<Backend> open_backend(const DeviceChoice& choice) {
#ifdef SPINSEEK_WITH_CPU
  if (choice.backend == "auto" || choice.backend == "cpu") {
    std::unique_ptr<Backend> backend = open_cpu_backend(choice.threads);
    log::info("Device: {}", backend->description());
    return backend;
  }
#endif
  throw DeviceUnavailable("there is no {} device", choice.backend);
}

}  // namespace spinseek
