#include "base/clock.h"

#include <chrono>

#include "base/platform.h"

namespace spinseek {
namespace {

class SystemClock final : public Clock {
 public:
  Seconds now() const override {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void sleep(Seconds duration) override { platform::sleep(duration); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

Clock& system_clock() {
  static SystemClock clock;
  return clock;
}

}  // namespace spinseek
