// A back end that opens on another thread, so that a GPU's driver starts while photons are read.
#pragma once

#include <future>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/log.h"
#include "kernels/devices.h"

namespace spinseek {

class OpeningBackend {
 public:
  explicit OpeningBackend(const DeviceChoice& choice);

  // Whether take() would wait for the other thread, as it does for a GPU's driver.
  bool under_way() const;

  // Once only. It logs and throws on the caller's thread, as open_backend would have.
  std::unique_ptr<Backend> take();

 private:
  std::vector<std::pair<log::Severity, std::string>> messages_;
  std::future<std::unique_ptr<Backend>> backend_;  // last, since its end waits for the thread
};

}  // namespace spinseek
