// A GPU that takes its answers from the CPU back end, and its speed and faults from the
// environment:
//
//   FAKE_GPU_TRIAL_SECONDS   what a trial takes, asleep
//   FAKE_GPU_HANG_AFTER      once this process has submitted so many trials, a call never returns,
//   FAKE_GPU_VANISH_AFTER    or the device is gone,
//   FAKE_GPU_RESET_AFTER     or its context is lost,
//   FAKE_GPU_LIE_AFTER       or its transforms are wrong
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <limits>

#include "base/clock.h"
#include "base/error.h"
#include "base/log.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/devices.h"

namespace spinseek {
namespace {

double setting(const char* name, double otherwise = std::numeric_limits<double>::infinity()) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtod(text, nullptr) : otherwise;
}

class FakeGpu final : public Backend {
 public:
  explicit FakeGpu(int number) : number_(number) {}

  std::string description() const override { return fmt::format("fake CUDA GPU {}", number_); }
  bool runs_unattended() const override { return true; }
  u64 memory_used() const override { return u64{100} << 20; }

  void load(const Workload& workload, const Pairing& pairing) override {
    ends_.clear();
    cpu_->load(workload, pairing);
  }

  void submit(Job job) override {
    if (trials_ >= setting("FAKE_GPU_VANISH_AFTER")) {
      throw DeviceUnavailable("{} is gone", description());
    }
    if (trials_ >= setting("FAKE_GPU_RESET_AFTER")) throw DeviceLost("a reset");
    const auto* screen = std::get_if<ScreenJob>(&job);
    const double trials = screen != nullptr ? static_cast<double>(screen->batch.trials()) : 0;
    trials_ += trials;
    const Seconds start = std::max(clock_.now(), ends_.empty() ? 0 : ends_.back());
    ends_.push_back(start + trials * setting("FAKE_GPU_TRIAL_SECONDS", 0));
    cpu_->submit(std::move(job));
  }

  bool done() override {
    while (trials_ >= setting("FAKE_GPU_HANG_AFTER")) clock_.sleep(1);
    return clock_.now() >= ends_.front();
  }

  void wait() override {
    while (!done()) clock_.sleep(ends_.front() - clock_.now());
  }

  JobResult take() override {
    ends_.pop_front();
    cpu_->wait();
    JobResult result = cpu_->take();
    auto* screen = std::get_if<ScreenResult>(&result);
    if (screen != nullptr && trials_ >= setting("FAKE_GPU_LIE_AFTER")) {
      for (Survivor& survivor : screen->survivors) survivor.address.cell ^= 1;
    }
    return result;
  }

 private:
  int number_;
  std::unique_ptr<Backend> cpu_ = open_cpu_backend(1);
  Clock& clock_ = system_clock();
  std::deque<Seconds> ends_;
  double trials_ = 0;
};

}  // namespace

DeviceList list_devices() { return {{{"cuda", 0, "fake CUDA GPU 0", 0, true}}, {}}; }

std::unique_ptr<Backend> open_backend(const DeviceChoice& choice) {
  if (choice.backend == "opencl") throw DeviceUnavailable("there is no fake OpenCL device");
  if (choice.fft == FftPath::library) throw DeviceUnavailable("there is no fake FFT library");
  std::unique_ptr<Backend> backend = choice.backend == "cpu"
                                         ? open_cpu_backend(choice.threads, choice.host_memory)
                                         : std::make_unique<FakeGpu>(choice.number.value_or(0));
  log::info("Device: {}", backend->description());
  return backend;
}

}  // namespace spinseek
