// As much of NVIDIA's driver as listing cards takes: an old card and a recent one. Its CUDA version
// is FAKE_DRIVER_VERSION.
#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int cuDriverGetVersion(int* version) {
  const char* text = std::getenv("FAKE_DRIVER_VERSION");
  *version = text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : 99000;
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
  return 0;
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int /*card*/) {
  *bytes = std::size_t{12} << 30;
  return 0;
}

// So the first has compute capability 6.6, and the second 8.8.
int cuDeviceGetAttribute(int* value, int /*what*/, int card) {
  *value = 6 + 2 * card;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
