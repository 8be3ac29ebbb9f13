#include <cstdint>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto accepts = spinseek::fuzz::targets().at(SPINSEEK_FUZZ_TARGET).accepts;
  accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
