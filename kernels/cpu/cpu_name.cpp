#include <array>
#include <cstring>

#include "kernels/cpu/cpu_backend.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#elif defined(__APPLE__)
#include <sys/sysctl.h>
#endif

namespace spinseek {

std::string cpu_name() {
#if defined(__x86_64__) || defined(__i386__)
  constexpr unsigned kFirstBrandLeaf = 0x80000002;
  std::array<char, 49> brand{};
  for (unsigned leaf = 0; leaf < 3; ++leaf) {
    std::array<unsigned, 4> words{};
    __get_cpuid(kFirstBrandLeaf + leaf, &words[0], &words[1], &words[2], &words[3]);
    std::memcpy(&brand[leaf * sizeof words], words.data(), sizeof words);
  }
  std::string name = brand.data();
  name.erase(0, name.find_first_not_of(' '));
  name.erase(name.find_last_not_of(' ') + 1);
  return name.empty() ? "x86 processor" : name;
#elif defined(__APPLE__)
  std::array<char, 64> brand{};
  std::size_t size = brand.size() - 1;
  const bool known = sysctlbyname("machdep.cpu.brand_string", brand.data(), &size, nullptr, 0) == 0;
  return known ? brand.data() : "Apple silicon";
#elif defined(__aarch64__)
  return "64-bit Arm processor";
#else
  return "processor";
#endif
}

}  // namespace spinseek
