#include "kernels/opencl/same_cards.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace spinseek::opencl {
namespace {

struct Gpu {
  int number;
  cl_platform_id platform;
  cl_uint vendor;
  std::optional<cl_uint> bus;  // on PCI, which no two cards of a PC share
  bool generic;                // its driver is a general one, and not its maker's
  std::vector<cl_platform_id> other_drivers{};
};

// Each of these extensions has a query that gives the bus in one byte of its answer.
struct BusQuery {
  const char* extension;
  cl_device_info what;
  std::size_t offset;
};
constexpr std::array kBusQueries{BusQuery{"cl_khr_pci_bus_info", 0x410F, 4},
                                 BusQuery{"cl_nv_device_attribute_query", 0x4008, 0},
                                 BusQuery{"cl_amd_device_attribute_query", 0x4037, 21}};

std::optional<cl_uint> pci_bus(cl_device_id device) {
  const std::string extensions = device_text(device, CL_DEVICE_EXTENSIONS);
  for (const BusQuery& query : kBusQueries) {
    std::array<unsigned char, 24> answer{};
    if (extensions.find(query.extension) != std::string::npos &&
        SS_CL_FUNCTION(clGetDeviceInfo)(device, query.what, answer.size(), answer.data(),
                                        nullptr) == CL_SUCCESS) {
      return answer.at(query.offset);
    }
  }
  return std::nullopt;
}

Gpu gpu_of(cl_device_id device, int number) {
  const std::string driver = platform_name(device);
  return {number, device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM),
          device_value<cl_uint>(device, CL_DEVICE_VENDOR_ID), pci_bus(device),
          driver == "Clover" || driver == "rusticl" || driver == "OpenCLOn12" || driver == "clvk"};
}

// A driver lists each card once. One that does not say where its cards are is taken to list the
// same ones as its vendor's other driver.
bool may_be_one_card(const Gpu& card, const Gpu& other) {
  return card.vendor == other.vendor && card.platform != other.platform &&
         std::ranges::count(card.other_drivers, other.platform) == 0 &&
         (!card.bus || !other.bus || card.bus == other.bus);
}

}  // namespace

std::vector<std::optional<int>> find_same_cards(std::span<const cl_device_id> devices) {
  std::vector<Gpu> gpus;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (is_gpu(devices[i])) gpus.push_back(gpu_of(devices[i], static_cast<int>(i)));
  }
  std::ranges::stable_sort(gpus, {},
                           [](const Gpu& gpu) { return std::tuple(gpu.generic, !gpu.bus); });

  std::vector<std::optional<int>> same(devices.size());
  std::vector<Gpu> cards;
  for (const Gpu& gpu : gpus) {
    const auto card =
        std::ranges::find_if(cards, [&](const Gpu& known) { return may_be_one_card(known, gpu); });
    if (card == cards.end()) {
      cards.push_back(gpu);
    } else {
      card->other_drivers.push_back(gpu.platform);
      same[gpu.number] = card->number;
    }
  }
  return same;
}

}  // namespace spinseek::opencl
