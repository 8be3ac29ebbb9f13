// What a device is, and how one is asked for.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/common/portable.h"

namespace spinseek {

struct DeviceInfo {
  std::string backend;  // "cuda", "opencl" or "cpu"
  int number = 0;       // among that back end's devices
  std::string name;
  u64 memory_bytes = 0;  // 0 for the CPU
  bool is_gpu = false;
  // Where a card has several drivers, all but the best name the number of that one's device.
  std::optional<int> same_card_as{};
};

inline constexpr std::array<std::string_view, 6> kVariantNames{
    "fp32", "half-storage", "fp16", "tensor-half", "tensor-byte", "direct"};

enum class FftPath { fused, library };

struct DeviceChoice {
  std::string backend = "auto";
  std::optional<int> number;  // if given, no other device will do
  bool all_gpus = false;      // without a number, use all of the back end's GPUs as one
  FftPath fft = FftPath::fused;
  unsigned threads = 0;  // on the CPU; 0 for one a core
  u64 memory_limit = 0;  // bytes of GPU buffers; 0 for no limit but the card's
  u64 host_memory =
      0;  // bytes for the process, which the CPU keeps by using fewer threads; 0 for any
  void* opencl_device = nullptr;  // a cl_device_id, in place of a number
  std::string variant;            // of a GPU's fused transform; empty for the fastest
  // For compiled kernels and the measured choice of variant; empty for none.
  std::filesystem::path cache_folder;
};

}  // namespace spinseek
