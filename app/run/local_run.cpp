#include "app/run/local_run.h"

#include <algorithm>
#include <tuple>
#include "app/unit/envelope.h"
#include "base/error.h"
#include "base/parallel.h"
#include "kernels/devices.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kEnoughBehind = 4;

// There is no place for one beside a pipe or a device.
fs::path checkpoint_beside(const fs::path& result_path) {
  std::error_code ignored;
  return fs::is_other(result_path, ignored) ? fs::path() : fs::path(result_path) += ".checkpoint";
}

bool has_another_result(const fs::path& path, const WorkUnit& unit) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  const std::string file = read_file(path, kMaxContentBytes);
  return is_sealed(file) && parse_result(file).unit_id != unit.id;
}

void warn_of_gpu_flags(const RunOptions& run) {
  const RunOptions usual;
  const auto warn_if = [&](bool is_given, const char* field) {
    if (is_given) log::warning("`{}`: it has no effect on the CPU", field);
  };
  warn_if(run.gpu_memory != usual.gpu_memory, "gpu_memory");
  warn_if(run.gpu_max_temp != usual.gpu_max_temp, "gpu_max_temp");
  warn_if(run.sleep_time_fft != usual.sleep_time_fft, "sleep_time_fft");
  warn_if(run.sleep_time_kern != usual.sleep_time_kern, "sleep_time_kern");
}

}  // namespace

OpeningBackend::OpeningBackend(const DeviceChoice& choice)
    : backend_(std::async(
          choice.backend == "cpu" ? std::launch::deferred : std::launch::async, [this, choice] {
            const log::Scope kept([this](log::Severity severity, std::string_view text) {
              messages_.emplace_back(severity, text);
            });
            return open_backend(choice);
          })) {}

bool OpeningBackend::under_way() const { return backend_.valid() && !has_ended(backend_); }

std::unique_ptr<Backend> OpeningBackend::take() {
  backend_.wait();
  for (const auto& [severity, text] : messages_) log::send(severity, text);
  return backend_.get();
}

// What one unit's task sees of the run.
class LocalRun::Control final : public TaskControl {
 public:
  explicit Control(LocalRun& run) : run_(run) {}

  // It is true if the unit goes on without the device, and false if it has ended.
  std::future<bool> freeing() { return freed_.get_future(); }
  void free_device(bool goes_on) {
    if (std::exchange(has_device_, false)) freed_.set_value(goes_on);
  }

  Request request() override { return run_.observer_.cancelled() ? Request::stop : Request::run; }
  void progress(double fraction_done) override {
    if (has_device_) run_.progress(fraction_done);
  }
  void left_device() override {
    if (run_.most_behind() == 0) return;
    progress(1);
    free_device(true);
  }
  bool checkpoint_due() override {
    return system_clock().now() - last_checkpoint_ >= run_.checkpoint_interval_;
  }
  void checkpoint_tried(bool /*written*/) override { last_checkpoint_ = system_clock().now(); }
  void abandon(Emergency emergency, const std::string& reason) override {
    if (emergency != Emergency::slow_to_stop) run_.hung_ = true;
    run_.observer_.stuck(emergency, reason);
  }

 private:
  LocalRun& run_;
  Seconds last_checkpoint_ = system_clock().now();
  bool has_device_ = true;
  std::promise<bool> freed_;
};

LocalRun::LocalRun(const RunOptions& run, Observer& observer)
    : LocalRun(run, run.device_choice(), observer) {}

LocalRun::LocalRun(const RunOptions& run, const DeviceChoice& choice, Observer& observer)
    : LocalRun(run, open_backend(choice), observer) {}

LocalRun::LocalRun(const RunOptions& run, std::unique_ptr<Backend> backend, Observer& observer)
    : observer_(observer),
      options_(run.task_options()),
      backend_(std::move(backend)),
      threads_(run.threads()),
      most_behind_(backend_->runs_unattended() ? std::min(threads_ - 1, kEnoughBehind) : 0),
      checkpoint_interval_(run.checkpoint_interval) {
  if (!backend_->runs_unattended()) warn_of_gpu_flags(run);
}

// Closing a hung device would wait for it.
LocalRun::~LocalRun() {
  for (const auto& unit : behind_) unit.wait();
  if (hung_) std::ignore = backend_.release();
}

void LocalRun::close_device() {
  closing_ = in_background([backend = std::move(backend_)]() mutable { backend.reset(); });
}

void LocalRun::expect(std::size_t units) {
  units_expected_ = units;
  units_done_ = 0;
}

void LocalRun::skip(const fs::path& result_path) {
  discard_checkpoints(checkpoint_beside(result_path));
  ++already_done_;
  unit_done();
  stop_if_cancelled(observer_);
}

std::shared_future<TaskOutcome> LocalRun::start(WorkUnit unit, fs::path result_path) {
  for (; behind_.size() > most_behind(); behind_.pop_front()) behind_.front().get();
  auto control = std::make_unique<Control>(*this);
  std::future<bool> freeing = control->freeing();
  const ThreadAllowance allowance(threads_);
  std::shared_future outcome = in_background(
      [this, unit = std::move(unit), path = std::move(result_path), control = std::move(control)] {
        const auto end = [&] {
          if (!path.empty()) count_unsaved(-1);
          control->free_device(false);
        };
        if (!path.empty()) count_unsaved(1);
        try {
          TaskOutcome ended = run_to_file(unit, path, *control);
          end();
          return ended;
        } catch (...) {
          end();
          throw;
        }
      });
  if (freeing.get()) {
    behind_.push_back(outcome);
  } else {
    outcome.get();  // It may have failed.
  }
  options_.log_pacing = false;  // the other units would say the same
  unit_done();
  return outcome;
}

TaskOutcome LocalRun::run_to_file(const WorkUnit& unit, const fs::path& result_path,
                                  Control& control) {
  const fs::path checkpoint = result_path.empty() ? fs::path() : checkpoint_beside(result_path);
  TaskOutcome outcome = run_task(unit, *backend_, control, options_, checkpoint);
  if (result_path.empty()) return outcome;
  if (has_another_result(result_path, unit)) {
    const fs::path spare = fs::path(result_path).replace_extension(format_id(unit.id) + ".result");
    write_file(spare, outcome.result.file);
    throw InputError("{}: another unit's result was put there meanwhile, so this one is in {}",
                     result_path.string(), spare.string());
  }
  deliver(outcome.result, result_path, checkpoint);
  if (observer_.cancelled()) throw Stopped("stopped; the same command resumes");
  return outcome;
}

Result LocalRun::run(const WorkUnit& unit, const fs::path& result_path) {
  return wait_for(start(unit, result_path)).result;
}

TaskOutcome LocalRun::run(const WorkUnit& unit) { return wait_for(start(unit)); }

TaskOutcome LocalRun::wait_for(const std::shared_future<TaskOutcome>& unit) {
  if (!behind_.empty()) behind_.pop_back();
  const TaskOutcome& outcome = unit.get();
  usage_.wall += outcome.usage.wall;
  usage_.cpu += outcome.usage.cpu;
  return outcome;
}

void LocalRun::count_unsaved(int more) {
  const std::lock_guard lock(mutex_);
  const bool was_present = std::exchange(unsaved_units_, unsaved_units_ + more) > 0;
  if (was_present != (unsaved_units_ > 0)) observer_.unsaved_work(!was_present);
}

void LocalRun::unit_done() {
  if (!unit_reported_ && units_done_ < units_expected_) observer_.skipped_to(overall(1));
  ++units_done_;
  unit_reported_ = false;
}

double LocalRun::overall(double fraction_of_unit) const {
  return (static_cast<double>(units_done_) + fraction_of_unit) /
         static_cast<double>(units_expected_);
}

void LocalRun::progress(double fraction_of_unit) {
  if (units_done_ >= units_expected_) return;
  // A unit's first report is mostly what its checkpoint held.
  if (!unit_reported_) observer_.skipped_to(overall(fraction_of_unit));
  unit_reported_ = true;
  observer_.progress(overall(fraction_of_unit));
}

}  // namespace spinseek
