#include "kernels/gpu/shared_library.h"

#include "base/error.h"
#include "base/platform.h"

namespace spinseek::gpu {

SharedLibrary::SharedLibrary(const std::vector<std::string>& files, const std::string& purpose) {
  for (const std::string& file : files) {
    file_ = file;
    handle_ = platform::open_library(file);
    if (handle_ != nullptr) return;
  }
  throw MissingLibrary("{}, and {} is not installed", purpose, files.front());
}

void* SharedLibrary::symbol(const char* name) const {
  void* address = platform::library_symbol(handle_, name);
  if (address == nullptr) throw MissingLibrary("{} has no function {}", file_, name);
  return address;
}

}  // namespace spinseek::gpu
