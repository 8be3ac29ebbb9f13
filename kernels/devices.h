// Finding devices and opening one as a back end: all that the programs see of kernels/.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/search/backend.h"

namespace spinseek {

struct DeviceInfo {
  std::string backend;  // "cuda", "opencl" or "cpu"
  int number = 0;       // among that back end's devices
  std::string name;
  u64 memory_bytes = 0;  // 0 for the CPU
  bool is_gpu = false;
};

struct DeviceList {
  std::vector<DeviceInfo> devices;    // in the order that "auto" prefers
  std::vector<std::string> absences;  // for each back end that has none, why
};

DeviceList list_devices();

enum class FftPath { fused, library };

struct DeviceChoice {
  std::string backend = "auto";
  std::optional<int> number;  // if given, no other device will do
  bool all_gpus = false;      // without a number, use all of the back end's GPUs as one
  FftPath fft = FftPath::fused;
  unsigned threads = 0;           // on the CPU; 0 for one a core
  u64 memory_limit = 0;           // bytes of GPU buffers; 0 for no limit but the card's
  void* opencl_device = nullptr;  // a cl_device_id, in place of a number
  std::string variant;            // of a GPU's fused transform; empty for the fastest
  // For compiled kernels and the measured choice of variant; empty for none.
  std::filesystem::path cache_folder;
};

// Logs the device that it opened, and why "auto" passed over a better one. Throws InputError if
// the choice makes no sense, and DeviceUnavailable if that device is not there.
std::unique_ptr<Backend> open_backend(const DeviceChoice& choice);

}  // namespace spinseek
