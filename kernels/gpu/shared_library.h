// A library that is loaded only when needed, so that the program starts on a machine without it.
#pragma once

#include <string>
#include <vector>

#include "base/error.h"

namespace spinseek::gpu {

class MissingLibrary : public DeviceUnavailable {
 public:
  using DeviceUnavailable::DeviceUnavailable;
};

// Never unloaded: drivers keep threads running in their libraries.
class SharedLibrary {
 public:
  // Takes the first of these files that loads. Otherwise throws MissingLibrary with `purpose`.
  SharedLibrary(const std::vector<std::string>& files, const std::string& purpose);

  // Throws MissingLibrary if it is missing.
  void* symbol(const char* name) const;

 private:
  std::string file_;
  void* handle_ = nullptr;
};

}  // namespace spinseek::gpu

// A function that a header declares, looked up once in the library.
#define SS_SYMBOL(library, function)                                          \
  [] {                                                                        \
    static const auto found =                                                 \
        reinterpret_cast<decltype(&(function))>((library).symbol(#function)); \
    return found;                                                             \
  }()
