#include "kernels/devices.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/error.h"
#include "base/log.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/gpu/gpu_backend.h"
#include "kernels/team.h"
#ifdef SPINSEEK_WITH_CUDA
#include "kernels/cuda/cuda_device.h"
#endif
#ifdef SPINSEEK_WITH_OPENCL
#include "kernels/opencl/opencl_device.h"
#endif

namespace spinseek {
namespace {

const char* proper_name(const std::string& backend) {
  return backend == "cuda" ? "CUDA" : "OpenCL";
}

[[noreturn]] void not_built(const std::string& backend) {
  throw DeviceUnavailable("this spinseek was built without {}", proper_name(backend));
}

std::vector<DeviceInfo> devices_of(const std::string& backend) {
#ifdef SPINSEEK_WITH_CUDA
  if (backend == "cuda") return cuda::list_devices();
#endif
#ifdef SPINSEEK_WITH_OPENCL
  if (backend == "opencl") return opencl::list_devices();
#endif
  not_built(backend);
}

std::unique_ptr<gpu::Device> open_device(const DeviceChoice& choice) {
#ifdef SPINSEEK_WITH_CUDA
  if (choice.backend == "cuda") return cuda::open_device(choice.number.value());
#endif
#ifdef SPINSEEK_WITH_OPENCL
  if (choice.backend == "opencl") return opencl::open_device(choice);
#endif
  not_built(choice.backend);
}

std::unique_ptr<Backend> open_one(const DeviceChoice& choice) {
  try {
    return gpu::make_backend(open_device(choice), choice);
  } catch (const DeviceLost& error) {  // none of our work has run, so the driver is still resetting
    throw DeviceUnavailable("{}", error.what());
  }
}

// GPUs come first, and among them each card's best driver.
std::pair<bool, bool> rank(const DeviceInfo& device) {
  return {!device.is_gpu, device.same_card_as.has_value()};
}

// Lists the back end's GPUs. Without any, it lists the first device, unless only a GPU will do.
std::vector<DeviceInfo> usable_devices(const std::string& backend, bool only_gpus) {
  const std::vector<DeviceInfo> devices = devices_of(backend);
  std::vector<DeviceInfo> gpus;
  std::ranges::copy_if(devices, std::back_inserter(gpus), &DeviceInfo::is_gpu);
  if (gpus.empty() && only_gpus) throw DeviceUnavailable("none of its devices is a GPU");
  if (gpus.empty()) return {devices.at(0)};
  std::ranges::stable_sort(gpus, {}, rank);
  return gpus;
}

// A device that is too old, or whose driver cannot build the kernels, gives way to the next. No
// card is opened twice.
std::unique_ptr<Backend> open_default(DeviceChoice choice, const std::vector<DeviceInfo>& devices) {
  std::vector<std::unique_ptr<Backend>> members;
  std::set<int> opened_cards;
  for (const DeviceInfo& device : devices) {
    const int card = device.same_card_as.value_or(device.number);
    if (opened_cards.contains(card)) continue;
    choice.number = device.number;
    try {
      members.push_back(open_one(choice));
      opened_cards.insert(card);
      if (!choice.all_gpus) break;
    } catch (const MachineError& error) {
      if (members.empty() && &device == &devices.back()) throw;
      log::warning("leaving out device {}: {}", device.number, error.what());
    }
  }
  return members.size() == 1 ? std::move(members.front()) : make_team(std::move(members));
}

std::unique_ptr<Backend> open_cpu(const DeviceChoice& choice) {
  if (choice.fft == FftPath::library) {
    throw InputError("--fft library: the CPU back end has only the fused transform");
  }
  if (!choice.variant.empty()) throw InputError("`variant`: only a GPU has variants");
  if (choice.number.value_or(0) != 0) {
    throw DeviceUnavailable("there is no device {}: the CPU is device 0", *choice.number);
  }
  return open_cpu_backend(choice.threads, choice.host_memory);
}

std::unique_ptr<Backend> open_named(const DeviceChoice& choice) {
  if (choice.backend == "cpu") return open_cpu(choice);
  if (choice.backend != "cuda" && choice.backend != "opencl") {
    throw InputError("'{}' is not a back end", choice.backend);
  }
  try {
    return choice.number || choice.opencl_device != nullptr
               ? open_one(choice)
               : open_default(choice, usable_devices(choice.backend, false));
  } catch (const DeviceUnavailable& error) {
    throw DeviceUnavailable("cannot use {}: {}", proper_name(choice.backend), error.what());
  }
}

// A number counts among the devices of the first back end that has a GPU, and is never passed over.
std::unique_ptr<Backend> open_best(DeviceChoice choice) {
  for (const char* backend : {"cuda", "opencl"}) {
    choice.backend = backend;
    bool has_gpu = false;
    try {
      const std::vector<DeviceInfo> gpus = usable_devices(backend, true);
      has_gpu = true;
      return choice.number ? open_one(choice) : open_default(choice, gpus);
    } catch (const MachineError& error) {
      if (choice.number && has_gpu) throw;
      log::info("Not using {}: {}", proper_name(backend), error.what());
    }
  }
  return open_cpu(choice);
}

}  // namespace

DeviceList list_devices() {
  DeviceList list;
  for (const char* backend : {"cuda", "opencl"}) {
    try {
      for (const DeviceInfo& device : devices_of(backend)) list.devices.push_back(device);
    } catch (const MachineError& error) {
      list.absences.push_back(fmt::format("{}: {}", proper_name(backend), error.what()));
    }
  }
  list.devices.insert(list.devices.begin(), {"cpu", 0, cpu_name(), 0, false});
  std::ranges::stable_sort(list.devices, {}, rank);
  return list;
}

std::unique_ptr<Backend> open_backend(const DeviceChoice& choice) {
  std::unique_ptr<Backend> backend =
      choice.backend == "auto" ? open_best(choice) : open_named(choice);
  log::info("Device: {}", backend->description());
  return backend;
}

}  // namespace spinseek
