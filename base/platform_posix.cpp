// This serves Linux and macOS.
#include "base/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <memory>
#include <thread>

#include "base/error.h"

namespace spinseek::platform {
namespace {

namespace fs = std::filesystem;

constexpr std::array kInterrupts{SIGINT, SIGTERM, SIGHUP};

std::vector<std::string> own_command;
std::atomic<int> trapped_signal = 0;
std::array<struct sigaction, kInterrupts.size()> untrapped_actions;

std::error_code last_error() { return {errno, std::generic_category()}; }

// BOINC's timer signal interrupts calls ten times a second.
template <class Call>
auto uninterrupted(Call call) {
  auto outcome = call();
  while (outcome < 0 && errno == EINTR) outcome = call();
  return outcome;
}

class File {
 public:
  File(const fs::path& path, int flags)
      : number_(uninterrupted([&] { return open(path.c_str(), flags | O_CLOEXEC, 0666); })) {}
  ~File() {
    if (is_open()) close(number_);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  bool is_open() const { return number_ >= 0; }

  bool append(std::string_view bytes) const {
    while (!bytes.empty()) {
      const auto count = uninterrupted([&] { return write(number_, bytes.data(), bytes.size()); });
      if (count < 0) return false;
      bytes.remove_prefix(count);
    }
    return true;
  }

  bool clear() const {
    return uninterrupted([&] { return ftruncate(number_, 0); }) == 0;
  }

  // A file system that cannot sync has not failed.
  bool sync() const {
#ifdef __APPLE__
    // There fsync leaves the bytes in the drive's cache.
    if (fcntl(number_, F_FULLFSYNC) == 0) return true;
#endif
    return uninterrupted([&] { return fsync(number_); }) == 0 || errno == EINVAL;
  }

  // Waits for any other writer. Returns false if that one has renamed the file away from `path`.
  bool claim(const fs::path& path) const {
    if (uninterrupted([&] { return flock(number_, LOCK_EX); }) != 0) return true;  // no locks here
    struct stat held {};
    struct stat named {};
    return fstat(number_, &held) != 0 ||
           (stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino);
  }

 private:
  int number_;
};

fs::path link_target(fs::path path) {
  std::error_code error;
  for (int depth = 0; depth < 16 && fs::is_symlink(path, error); ++depth) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

std::error_code replace_regular_file(const fs::path& path, std::string_view bytes,
                                     const fs::path& previous) {
  // The draft has one fixed name, so that killed runs leave no pile of them.
  const fs::path draft = fs::path(path) += ".part";
  std::unique_ptr<File> file;
  do {
    file = std::make_unique<File>(draft, O_WRONLY | O_CREAT);
    if (!file->is_open()) return last_error();
  } while (!file->claim(draft));

  const bool replaced =
      file->clear() && file->append(bytes) && file->sync() &&
      (previous.empty() || rename(path.c_str(), previous.c_str()) == 0 || errno == ENOENT) &&
      rename(draft.c_str(), path.c_str()) == 0;
  if (!replaced) {
    const std::error_code error = last_error();
    unlink(draft.c_str());
    return error;
  }
  const File folder(path.has_parent_path() ? path.parent_path() : ".", O_RDONLY | O_DIRECTORY);
  return !folder.is_open() || folder.sync() ? std::error_code() : last_error();
}

#ifdef __APPLE__
char** environment() { return *_NSGetEnviron(); }

std::string own_executable() {
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> path(size + 1);
  _NSGetExecutablePath(path.data(), &size);
  return path.data();
}
#else
char** environment() { return environ; }

// Returns the file's own name, since a new process would be named after the link. The link is used
// only when the file has been replaced.
std::string own_executable() {
  std::error_code error;
  const fs::path path = fs::canonical("/proc/self/exe", error);
  return error ? "/proc/self/exe" : path.string();
}
#endif

void close_at_exec(int file) { fcntl(file, F_SETFD, FD_CLOEXEC); }

void close_other_files_at_exec() {
#ifdef CLOSE_RANGE_CLOEXEC
  if (close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC) == 0) return;
#endif
  const long files = std::clamp(sysconf(_SC_OPEN_MAX), 256L, 65536L);
  for (int file = STDERR_FILENO + 1; file < files; ++file) close_at_exec(file);
}

std::vector<char*> argument_pointers(std::vector<std::string>& arguments) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::vector<std::string> prepare_process(int argc, const char* const* argv) {
  std::signal(SIGXFSZ, SIG_IGN);
  own_command.assign(argv, argv + argc);
  return {argv + std::min(argc, 1), argv + argc};
}

void sleep(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

std::error_code replace_file(const fs::path& path, std::string_view bytes,
                             const fs::path& previous) {
  struct stat existing {};
  if (stat(path.c_str(), &existing) != 0 || S_ISREG(existing.st_mode)) {
    return replace_regular_file(link_target(path), bytes, previous);
  }
  const File file(path, O_WRONLY);
  return file.is_open() && file.append(bytes) ? std::error_code() : last_error();
}

FileLock::~FileLock() {
  if (file_ < 0) return;
  unlink(path_.c_str());
  close(file_);
}

bool FileLock::try_take() {
  const int file = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (file < 0) return errno != ENOENT;
  const bool is_held = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  // The last holder may have removed the file since it was opened.
  struct stat opened {
  }, named{};
  if (is_held || fstat(file, &opened) != 0 || stat(path_.c_str(), &named) != 0 ||
      opened.st_ino != named.st_ino) {
    close(file);
    return false;
  }
  file_ = file;
  return true;
}

double process_cpu_seconds() {
  timespec used{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

std::uint64_t peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return static_cast<std::uint64_t>(usage.ru_maxrss);
#else
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
#endif
}

unsigned usable_cores() {
  double cores = std::thread::hardware_concurrency();
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  // A container has a quota of time, and Slurm need not bind a job to its cores.
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, std::ceil(quota / period));
  }
  if (const char* given = std::getenv("SLURM_CPUS_ON_NODE")) {
    if (const double count = std::strtod(given, nullptr); count >= 1)
      cores = std::min(cores, count);
  }
  return static_cast<unsigned>(std::max(cores, 1.0));
}

void prefer_large_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kLargePage = 2 << 20;
  if (std::align(kLargePage, kLargePage, start, bytes) != nullptr) {
    madvise(start, bytes / kLargePage * kLargePage, MADV_HUGEPAGE);
  }
#endif
}

std::string library_file(const std::string& name, int version) {
#ifdef __APPLE__
  if (name == "OpenCL") return "/System/Library/Frameworks/OpenCL.framework/OpenCL";
  return fmt::format("lib{}.{}.dylib", name, version);
#else
  return fmt::format("lib{}.so.{}", name, version);
#endif
}

void* open_library(const std::string& name) { return dlopen(name.c_str(), RTLD_NOW | RTLD_GLOBAL); }

void* library_symbol(void* library, const char* name) {
  return library != nullptr ? dlsym(library, name) : nullptr;
}

fs::path cache_folder() {
  const auto absolute = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? fs::path(value) : fs::path();
  };
  if (const fs::path cache = absolute("XDG_CACHE_HOME"); !cache.empty()) return cache / "spinseek";
  const fs::path home = absolute("HOME");
#ifdef __APPLE__
  return home.empty() ? home : home / "Library/Caches/spinseek";
#else
  return home.empty() ? home : home / ".cache/spinseek";
#endif
}

std::optional<int> terminal_width() {
  if (isatty(STDERR_FILENO) == 0) return std::nullopt;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

InterruptTrap::InterruptTrap() {
  struct sigaction trap {};
  trap.sa_handler = [](int signal) { trapped_signal = signal; };
  trap.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kInterrupts.size(); ++i) {
    sigaction(kInterrupts[i], nullptr, &untrapped_actions[i]);
    const bool under_nohup = kInterrupts[i] == SIGHUP && untrapped_actions[i].sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(kInterrupts[i], &trap, nullptr);
  }
}

InterruptTrap::~InterruptTrap() {
  for (std::size_t i = 0; i < kInterrupts.size(); ++i) {
    sigaction(kInterrupts[i], &untrapped_actions[i], nullptr);
  }
}

bool interrupted() { return trapped_signal != 0; }

void exit_interrupted() {
  const int signal = interrupted() ? trapped_signal.load() : SIGINT;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);  // a container's first process outlives the signal
}

void allow_restarts() {}

std::error_code restart_process() {
  if (own_command.empty()) return std::make_error_code(std::errc::no_such_file_or_directory);
  // Two things would outlive the exec: BOINC's timer, whose signal would then be fatal, and a
  // driver's handle on the hung device.
  alarm(0);
  close_other_files_at_exec();
  execv(own_executable().c_str(), argument_pointers(own_command).data());
  return last_error();
}

fs::path own_program() { return own_executable(); }

bool run_script(const fs::path& script) {
  std::vector<std::string> command{"/bin/sh", fs::absolute(script).string()};
  pid_t process = -1;
  if (const int failure = posix_spawn(&process, command[0].c_str(), nullptr, nullptr,
                                      argument_pointers(command).data(), environment())) {
    throw MachineError("cannot start a process: {}", std::generic_category().message(failure));
  }
  int status = -1;
  uninterrupted([&] { return waitpid(process, &status, 0); });
  return status == 0;
}

Child::Child(const std::vector<std::string>& arguments) {
  std::array<int, 2> input{-1, -1};
  std::array<int, 2> output{-1, -1};
  int failure = 0;
  // The input is a socket, because only a socket can be written to without the risk of SIGPIPE.
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, input.data()) != 0 || pipe(output.data()) != 0) {
    failure = errno;
  }
  pid_t process = -1;
  if (failure == 0) {
    for (const int file : {input[0], input[1], output[0], output[1]}) close_at_exec(file);
    std::vector<std::string> command = arguments;
    command.insert(command.begin(), own_executable());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    failure = posix_spawn(&process, command[0].c_str(), &actions, nullptr,
                          argument_pointers(command).data(), environment());
    posix_spawn_file_actions_destroy(&actions);
  }
  close(input[0]);
  close(output[1]);
  if (failure != 0) {
    close(input[1]);
    close(output[0]);
    throw MachineError("cannot start a process: {}", std::generic_category().message(failure));
  }
  process_ = process;
  input_ = input[1];
  output_ = output[0];
}

Child::~Child() {
  close_input();
  close(static_cast<int>(output_));
  kill(static_cast<pid_t>(process_), SIGKILL);
  uninterrupted([&] { return waitpid(static_cast<pid_t>(process_), nullptr, 0); });
}

std::optional<std::string> Child::read_line() const {
  std::string line;
  char next = 0;
  while (uninterrupted([&] { return read(static_cast<int>(output_), &next, 1); }) == 1) {
    if (next == '\n') return line;
    line += next;
  }
  return std::nullopt;
}

void Child::write_line(const std::string& line) const {
  const std::string text = line + "\n";
  uninterrupted(
      [&] { return send(static_cast<int>(input_), text.data(), text.size(), MSG_NOSIGNAL); });
}

void Child::close_input() {
  if (input_ >= 0) close(static_cast<int>(input_));
  input_ = -1;
}

}  // namespace spinseek::platform
