#include "kernels/gpu/shared_library.h"

#include <dlfcn.h>

#include "app/runtime/error.h"

namespace spinseek::gpu {

SharedLibrary::SharedLibrary(const std::vector<std::string>& files, const std::string& purpose) {
  for (const std::string& file : files) {
    file_ = file;
    handle_ = dlopen(file.c_str(), RTLD_NOW);
    if (handle_ != nullptr) return;
  }
  throw DeviceUnavailable("{}, and {} is not installed", purpose, files.front());
}

void* SharedLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw DeviceUnavailable("{} has no function {}", file_, name);
  return address;
}

}  // namespace spinseek::gpu
