#include "kernels/cpu/cpu_backend.h"

#include <fmt/core.h>

#include <deque>
#include <optional>

#include "base/platform.h"
#include "kernels/cpu/memory_need.h"
#include "kernels/cpu/rescore.h"
#include "kernels/cpu/screener.h"
#include "kernels/cpu/slice_kernel.h"
#include "kernels/cpu/thread_pool.h"

namespace spinseek {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(unsigned threads, u64 host_memory)
      : most_threads_(threads), host_memory_(host_memory), pool_(threads) {}

  std::string description() const override {
    return fmt::format("CPU ({}), {}, {} thread{}", cpu_name(), cpu::instruction_set(),
                       pool_.size(), pool_.size() == 1 ? "" : "s");
  }

  bool runs_unattended() const override { return false; }

  void load(const Workload& workload, const Pairing& pairing) override {
    waiting_.clear();
    result_.reset();
    workload_ = &workload;
    pairing_ = &pairing;
    if (host_memory_ > 0)
      pool_.resize(cpu::threads_within(host_memory_, most_threads_, workload, pairing));
    screener_ = std::make_unique<cpu::Screener>(workload, pairing, pool_);
  }

  u64 memory_used() const override { return screener_ ? screener_->memory_used() : 0; }

  void submit(Job job) override { waiting_.push_back(std::move(job)); }

  bool done() override { return result_.has_value(); }

  void wait() override {
    if (result_ || waiting_.empty()) return;
    result_ = std::visit([this](const auto& job) { return run(job); }, waiting_.front());
    waiting_.pop_front();
  }

  JobResult take() override {
    if (!result_) throw std::logic_error("a job was taken before it was done");
    JobResult result = std::move(*result_);
    result_.reset();
    return result;
  }

 private:
  JobResult run(const ScreenJob& job) { return screener_->screen(job); }

  JobResult run(const RescoreJob& job) { return cpu::rescore(*workload_, *pairing_, job, pool_); }

  unsigned most_threads_;
  u64 host_memory_;
  cpu::ThreadPool pool_;
  const Workload* workload_ = nullptr;
  const Pairing* pairing_ = nullptr;
  std::unique_ptr<cpu::Screener> screener_;
  std::deque<Job> waiting_;
  std::optional<JobResult> result_;  // of the oldest job, which has left `waiting_`
};

}  // namespace

std::unique_ptr<Backend> open_cpu_backend(unsigned threads, u64 host_memory) {
  return std::make_unique<CpuBackend>(threads > 0 ? threads : platform::usable_cores(),
                                      host_memory);
}

}  // namespace spinseek
