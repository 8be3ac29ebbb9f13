// NVIDIA's management library for two cards: the fake GPU, whose temperature is in the file that
// FAKE_GPU_TEMPERATURE names, and another that is always hot.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace {

struct Card {
  const char* name;
  bool always_hot;
};

constexpr std::array<Card, 2> kCards{{{"fake CUDA GPU", true}, {"fake CUDA GPU 2", false}}};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = kCards.size();
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const void** card) {
  *card = &kCards.at(index);
  return 0;
}

int nvmlDeviceGetName(void* card, char* name, unsigned size) {
  std::snprintf(name, size, "%s", static_cast<const Card*>(card)->name);
  return 0;
}

int nvmlDeviceGetTemperature(void* card, int /*sensor*/, unsigned* celsius) {
  *celsius = 99;
  if (static_cast<const Card*>(card)->always_hot) return 0;
  const char* file = std::getenv("FAKE_GPU_TEMPERATURE");
  return file != nullptr && std::ifstream(file) >> *celsius ? 0 : 1;
}
}
// NOLINTEND(readability-identifier-naming)
