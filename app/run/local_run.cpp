#include "app/run/local_run.h"

#include <tuple>
#include "app/unit/envelope.h"
#include "base/error.h"
#include "kernels/devices.h"

namespace spinseek {
namespace {

namespace fs = std::filesystem;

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

void warn_of_idle_flags(const RunOptions& run, bool on_gpu) {
  const RunOptions usual;
  const auto warn_if = [&](bool is_given, const char* field) {
    if (is_given) log::warning("`{}`: it has no effect on {}", field, on_gpu ? "a GPU" : "the CPU");
  };
  if (on_gpu) return warn_if(run.nthreads != usual.nthreads, "nthreads");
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

bool OpeningBackend::under_way() const {
  return backend_.valid() &&
         backend_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
}

std::unique_ptr<Backend> OpeningBackend::take() {
  backend_.wait();
  for (const auto& [severity, text] : messages_) log::send(severity, text);
  return backend_.get();
}

LocalRun::LocalRun(const RunOptions& run, Observer& observer)
    : LocalRun(run, run.device_choice(), observer) {}

LocalRun::LocalRun(const RunOptions& run, const DeviceChoice& choice, Observer& observer)
    : LocalRun(run, open_backend(choice), observer) {}

LocalRun::LocalRun(const RunOptions& run, std::unique_ptr<Backend> backend, Observer& observer)
    : observer_(observer),
      options_(run.task_options()),
      backend_(std::move(backend)),
      checkpoint_interval_(run.checkpoint_interval) {
  warn_of_idle_flags(run, backend_->runs_unattended());
}

// Closing a hung device would wait for it.
LocalRun::~LocalRun() {
  if (hung_) std::ignore = backend_.release();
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

Result LocalRun::run(const WorkUnit& unit, const fs::path& result_path) {
  const fs::path checkpoint = checkpoint_beside(result_path);
  const UnsavedWork unsaved(observer_);
  Result result = run_one(unit, checkpoint).result;
  if (has_another_result(result_path, unit)) {
    const fs::path spare = fs::path(result_path).replace_extension(format_id(unit.id) + ".result");
    write_file(spare, result.file);
    throw InputError("{}: another unit's result was put there meanwhile, so this one is in {}",
                     result_path.string(), spare.string());
  }
  deliver(result, result_path, checkpoint);
  if (observer_.cancelled()) throw Stopped("stopped; the same command resumes");
  return result;
}

TaskOutcome LocalRun::run(const WorkUnit& unit) { return run_one(unit, {}); }

TaskOutcome LocalRun::run_one(const WorkUnit& unit, const fs::path& checkpoint) {
  last_checkpoint_ = system_clock().now();
  TaskOutcome outcome = run_task(unit, *backend_, *this, options_, checkpoint);
  options_.log_pacing = false;  // the other units would say the same
  usage_.wall += outcome.usage.wall;
  usage_.cpu += outcome.usage.cpu;
  unit_done();
  return outcome;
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

Request LocalRun::request() { return observer_.cancelled() ? Request::stop : Request::run; }

void LocalRun::progress(double fraction_done) {
  if (units_done_ >= units_expected_) return;
  // A unit's first report is mostly what its checkpoint held.
  if (!unit_reported_) observer_.skipped_to(overall(fraction_done));
  unit_reported_ = true;
  observer_.progress(overall(fraction_done));
}

bool LocalRun::checkpoint_due() {
  return system_clock().now() - last_checkpoint_ >= checkpoint_interval_;
}

void LocalRun::checkpoint_tried(bool /*written*/) { last_checkpoint_ = system_clock().now(); }

void LocalRun::abandon(Emergency emergency, const std::string& reason) {
  hung_ = emergency != Emergency::slow_to_stop;
  observer_.stuck(emergency, reason);
}

}  // namespace spinseek
