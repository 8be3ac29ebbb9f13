#include "app/task/thermostat.h"

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <utility>
#include <vector>
#include "base/log.h"
#include "base/platform.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
constexpr const char* kNvml = "nvml";
#else
constexpr const char* kNvml = "nvidia-ml";
#endif

// Every call of NVML returns 0 for success.
template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const library = platform::open_library(platform::library_file(kNvml, 1));
  const auto function =
      reinterpret_cast<int (*)(Arguments...)>(platform::library_symbol(library, name));
  return function != nullptr && function(arguments...) == 0;
}

// A 3060 must not pass for a 3060 Ti. After the model, CUDA's description goes on with a comma, and
// OpenCL's with its platform in brackets.
bool names_model(const std::string& device, const std::string& model) {
  return (device + ",").find(model + ",") != std::string::npos ||
         device.find(model + " (") != std::string::npos;
}

void add_nvidia(std::vector<Thermometer>& found, const std::string& device) {
  unsigned count = 0;
  if (!call_nvml("nvmlInit_v2") || !call_nvml("nvmlDeviceGetCount_v2", &count)) return;
  for (unsigned i = 0; i < count; ++i) {
    void* card = nullptr;
    std::array<char, 128> name{};
    if (!call_nvml("nvmlDeviceGetHandleByIndex_v2", i, &card) ||
        !call_nvml("nvmlDeviceGetName", card, name.data(), unsigned{name.size() - 1})) {
      continue;
    }
    if (!names_model(device, name.data())) continue;
    found.emplace_back([card]() -> std::optional<int> {
      constexpr int kDieSensor = 0;
      unsigned celsius = 0;
      if (!call_nvml("nvmlDeviceGetTemperature", card, kDieSensor, &celsius)) return std::nullopt;
      return static_cast<int>(celsius);
    });
  }
}

void add_amd(std::vector<Thermometer>& found, const std::string& device, const fs::path& sensors) {
  const auto names = [&](const char* word) { return device.find(word) != std::string::npos; };
  if (!names("AMD") && !names("Radeon") && !names("gfx")) return;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(sensors, ignored)) {
    std::string driver;
    if (!(std::ifstream(entry.path() / "name") >> driver) || driver != "amdgpu") continue;
    found.emplace_back([file = entry.path() / "temp1_input"]() -> std::optional<int> {
      int millidegrees = 0;
      if (!(std::ifstream(file) >> millidegrees)) return std::nullopt;
      return millidegrees / 1000;
    });
  }
}

constexpr Seconds kBetweenReadings = 1;
constexpr int kDegreesToCool = 3;

}  // namespace

Thermometer open_thermometer(const std::string& device, const fs::path& sensors) {
  std::vector<Thermometer> found;
  add_nvidia(found, device);
  if (found.empty()) add_amd(found, device, sensors);
  return [found] {
    std::optional<int> hottest;
    for (const Thermometer& each : found) hottest = std::max(hottest, each());
    return hottest;
  };
}

Thermostat::Thermostat(Clock& clock, Thermometer thermometer, int limit_celsius)
    : clock_(clock),
      thermometer_(std::move(thermometer)),
      limit_celsius_(limit_celsius),
      next_reading_(clock.now()) {
  if (!thermometer_()) log::warning("`gpu_max_temp`: this GPU's driver reports no temperature");
}

bool Thermostat::too_hot() {
  if (clock_.now() < next_reading_) return hot_;
  next_reading_ = clock_.now() + kBetweenReadings;
  const int celsius = thermometer_().value_or(0);
  const bool was_hot = hot_;
  hot_ = was_hot ? celsius > limit_celsius_ - kDegreesToCool : celsius >= limit_celsius_;
  // Pauses are logged ever more seldom, since BOINC keeps only the end of a log.
  if (hot_ && !was_hot && std::has_single_bit(++pauses_)) {
    log::info("the GPU is at {} C; pause {}, until it is at {} C", celsius, pauses_,
              limit_celsius_ - kDegreesToCool);
  }
  return hot_;
}

}  // namespace spinseek
