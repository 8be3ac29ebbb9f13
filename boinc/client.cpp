#include "boinc/client.h"

#include <boinc_api.h>
#include <error_numbers.h>
#include <parse.h>
#ifdef SPINSEEK_WITH_BOINC_OPENCL
#include <boinc_opencl.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "app/terminal/console.h"
#include "base/error.h"
#include "base/log.h"
#include "base/platform.h"
#include "boinc/volunteer_flags.h"

namespace spinseek::volunteer {
namespace {

// Time for the driver to reset the GPU.
constexpr int kSecondsAfterHang = 30;
// The client's checkpoint stays due until one is written.
constexpr Seconds kAfterFailedCheckpoint = 60;

BOINC_STATUS client_status() {
  BOINC_STATUS status{};
  boinc_get_status(&status);
  return status;
}

// BOINC's exits call exit(). The handler that is added last runs first, and ends it there.
void skip_exit_handlers(int status) {
  static std::atomic<int> exit_status;
  exit_status = status;
  std::atexit([] { std::_Exit(exit_status); });
}

// A Windows client spells names in the system's code page.
std::filesystem::path client_path(const std::string& name) {
#ifdef _WIN32
  const auto size = static_cast<int>(name.size());
  std::wstring wide(name.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_ACP, 0, name.data(), size, wide.data(), size));
  return wide;
#else
  return name;
#endif
}

u64 whole_bytes(double bytes) { return bytes > 0 ? static_cast<u64>(std::min(bytes, 1e18)) : 0; }

// The tags are those of boinc/server/spinseek_prefs.inc.
std::vector<std::string> flags_of_preferences(const char* xml) {
  std::vector<std::string> flags;
  for (const auto& [tag, flag] : {std::pair("<spinseek_gpu_duty>", "--gpu-duty="),
                                  std::pair("<spinseek_gpu_max_temp>", "--gpu-max-temp=")}) {
    std::string value;
    if (xml != nullptr && parse_str(xml, tag, value)) flags.push_back(flag + value);
  }
  return flags;
}

}  // namespace

bool in_slot() {
  std::error_code ignored;
  return std::filesystem::exists(INIT_DATA_FILE, ignored);
}

Client::Client(std::optional<Seconds> checkpoint_interval)
    : checkpoint_interval_(checkpoint_interval),
      next_checkpoint_(system_clock().now() + checkpoint_interval.value_or(0)) {
  BOINC_OPTIONS options;
  boinc_options_defaults(options);
  options.direct_process_action = 0;  // we pause and stop between jobs, where it is safe
  // On Windows, the thread that feeds a GPU would otherwise wait behind every CPU task.
  options.normal_thread_priority = 1;
  if (const int error = boinc_init_options(&options)) {
    log::info("spinseek: BOINC's API did not start: error {}", error);
    std::_Exit(kMachineFailure);
  }
  if (!in_slot()) return;
  APP_INIT_DATA data;
  boinc_get_init_data(data);
  const double usable_share =
      std::max(data.global_prefs.ram_max_used_busy_frac, data.global_prefs.ram_max_used_idle_frac);
  assignment_ = {data.gpu_type,
                 data.gpu_device_num,
                 data.ncpus,
                 client_path(data.project_dir),
                 whole_bytes(data.rsc_memory_bound),
                 whole_bytes(usable_share * data.host_info.m_nbytes)};
  preferences_ = flags_of_preferences(data.project_preferences);
}

void Client::find_opencl_device(DeviceChoice& choice) const {
#ifdef SPINSEEK_WITH_BOINC_OPENCL
  cl_device_id device = nullptr;
  cl_platform_id its_platform = nullptr;
  if (const int error = boinc_get_opencl_ids(&device, &its_platform)) {
    throw DeviceUnavailable("OpenCL does not have the assigned GPU (error {})", error);
  }
  choice.opencl_device = device;
#else
  throw DeviceUnavailable("this spinseek_boinc was built without BOINC's {} part", choice.backend);
#endif
}

std::filesystem::path Client::resolve(const char* logical_name) const {
  std::string physical_name;
  return boinc_resolve_filename_s(logical_name, physical_name) == 0 ? client_path(physical_name)
                                                                    : logical_name;
}

Request Client::request() {
  const BOINC_STATUS status = client_status();
  if (status.quit_request != 0 || status.abort_request != 0 || status.no_heartbeat != 0 ||
      platform::interrupted()) {
    return Request::stop;
  }
  return status.suspended != 0 ? Request::pause : Request::run;
}

void Client::progress(double fraction_done) { boinc_fraction_done(fraction_done); }

bool Client::checkpoint_due() {
  if (system_clock().now() < next_checkpoint_) return false;
  return checkpoint_interval_ || boinc_time_to_checkpoint() != 0;
}

void Client::checkpoint_tried(bool written) {
  if (written) boinc_checkpoint_completed();
  next_checkpoint_ =
      system_clock().now() + (written ? checkpoint_interval_.value_or(0) : kAfterFailedCheckpoint);
}

void Client::abandon(Emergency emergency, const std::string& reason) {
  if (emergency == Emergency::slow_to_stop) leave_as_asked(reason);
  if (emergency == Emergency::hang) {
    if (assignment_) retry_later(kSecondsAfterHang, reason);
    log::warning("{}; restarting", reason);
    log::info("cannot restart: {}", platform::restart_process().message());
  }
  finish(kMachineFailure, reason);
}

void Client::finish(int status, const std::string& reason) const {
  if (!reason.empty()) log::info("spinseek: {}", reason);
  skip_exit_handlers(status);
  boinc_finish_message(
      status, reason.empty() ? nullptr : console::printable(in_flags(reason)).c_str(), false);
  std::_Exit(status);
}

void Client::leave_as_asked(const std::string& message) const {
  if (!assignment_) console::leave_interrupted(message);
  if (client_status().abort_request != 0) {
    log::line("aborted by the client");
    std::_Exit(EXIT_ABORTED_BY_CLIENT);
  }
  log::line(message);
  std::_Exit(0);  // without boinc_finish, so the client will start the task again
}

void Client::retry_later(int seconds, const std::string& reason) const {
  if (!assignment_) finish(kMachineFailure, reason);
  log::info("{}; trying again in {} s", reason, seconds);
  skip_exit_handlers(0);
  boinc_temporary_exit(seconds, console::printable(in_flags(reason)).c_str());
  std::_Exit(0);  // the disk is too full even for BOINC's note
}

}  // namespace spinseek::volunteer
