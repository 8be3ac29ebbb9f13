// As much of NVIDIA's driver as listing cards takes: an old card and a recent one. The environment
// may set FAKE_DRIVER_VERSION, and the recent card's FAKE_DRIVER_NAME, FAKE_DRIVER_CAPABILITY and
// FAKE_DRIVER_MEGABYTES.
#include <cstdio>
#include <cstdlib>

#include "tests/kernels/fake_driver/context_loss.h"

using fake_driver::setting;

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int cuDriverGetVersion(int* version) {
  *version = static_cast<int>(setting("FAKE_DRIVER_VERSION", 99000));
  return 0;
}

int cuInit(unsigned /*flags*/) { return 0; }

int cuDeviceGetCount(int* count) {
  *count = 2;
  return 0;
}

int cuDeviceGet(int* card, int number) {
  *card = number;
  return 0;
}

int cuDeviceGetName(char* name, int size, int card) {
  std::snprintf(name, size, "fake card %d", card);
  const char* given = std::getenv("FAKE_DRIVER_NAME");
  if (card == 1 && given != nullptr) std::snprintf(name, size, "%s", given);
  return 0;
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int /*card*/) {
  *bytes = setting("FAKE_DRIVER_MEGABYTES", 12 << 10) << 20;
  return 0;
}

// The minor number of the compute capability also serves as the number of multiprocessors.
int cuDeviceGetAttribute(int* value, int what, int card) {
  constexpr int kMajorNumber = 75;
  const long capability = card == 0 ? 66 : setting("FAKE_DRIVER_CAPABILITY", 88);
  *value = static_cast<int>(what == kMajorNumber ? capability / 10 : capability % 10);
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
