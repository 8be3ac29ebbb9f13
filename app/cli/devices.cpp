// spinseek devices: what this machine can search on.
#include "kernels/devices.h"

#include <nlohmann/json.hpp>

#include "app/cli/command.h"
#include "app/terminal/console.h"
#include "base/log.h"

namespace spinseek::cli {
namespace {

void print_devices_json(const DeviceList& list) {
  nlohmann::json devices = nlohmann::json::array();
  for (const DeviceInfo& device : list.devices) {
    devices.push_back({{"backend", device.backend},
                       {"device", device.number},
                       {"name", device.name},
                       {"memory_bytes", device.memory_bytes},
                       {"gpu", device.is_gpu},
                       {"same_card_as", device.same_card_as ? nlohmann::json(*device.same_card_as)
                                                            : nlohmann::json()}});
  }
  const nlohmann::json all{{"devices", devices}, {"absent", list.absences}};
  fmt::print("{}\n", all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_devices(const DeviceList& list) {
  fmt::print("{:<9}  {:>8}  {:>10}  {}\n", "--backend", "--device", "memory", "name");
  for (const DeviceInfo& device : list.devices) {
    std::string note = &device == &list.devices.front() ? " (default)" : "";
    if (device.same_card_as)
      note = fmt::format(" (the same card as device {})", *device.same_card_as);
    fmt::print("{:<9}  {:>8}  {:>10}  {}{}\n", device.backend, device.number,
               device.memory_bytes > 0 ? fmt::format("{} MiB", device.memory_bytes >> 20) : "",
               console::printable(device.name), note);
  }
  for (const std::string& absence : list.absences) log::line(absence);
}

struct DevicesCommand {
  bool json = false;

  void declare(Flags& flags) { flags.flag("--json", json, "Print the list as JSON"); }

  int run() const {
    (json ? print_devices_json : print_devices)(list_devices());
    return 0;
  }
};

const Command<DevicesCommand> kDevicesCommand(80, "devices", "List the devices that can search");

}  // namespace
}  // namespace spinseek::cli
