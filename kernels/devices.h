// Finding devices and opening one as a back end: all that the programs see of kernels/.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend/backend.h"
#include "kernels/device_choice.h"

namespace spinseek {

struct DeviceList {
  std::vector<DeviceInfo> devices;    // in the order that "auto" prefers
  std::vector<std::string> absences;  // for each back end that has none, why
};

DeviceList list_devices();

// Logs the device that it opened, and why "auto" passed over a better one. Throws InputError if
// the choice makes no sense, and DeviceUnavailable if that device is not there.
std::unique_ptr<Backend> open_backend(const DeviceChoice& choice);

}  // namespace spinseek
