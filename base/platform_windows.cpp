#include "base/platform.h"

// clang-format off
#include <windows.h>
#include <psapi.h>
#include <shellapi.h>
// clang-format on

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <thread>

#include "base/error.h"
#include "base/files.h"

namespace spinseek::platform {
namespace {

namespace fs = std::filesystem;

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

std::atomic<bool> was_interrupted = false;

// The variable tells a child that its parent can run it again, and the status asks for that.
constexpr const wchar_t* kRestartable = L"SPINSEEK_RESTARTABLE";
constexpr DWORD kRestartStatus = 0xE0535052;
std::atomic<bool> can_restart = false;

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

Handle owned(HANDLE handle) {
  return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number
HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

// Virus scanners, indexers and other writers hold files for a moment.
template <class Call>
bool with_retries(Call call) {
  constexpr int kMostTries = 200;
  for (int tries = 1; !call(); ++tries) {
    const DWORD error = GetLastError();
    if (tries == kMostTries || (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED)) {
      return false;
    }
    Sleep(10);
  }
  return true;
}

bool append(HANDLE file, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    const auto part = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 24));
    if (!WriteFile(file, bytes.data(), part, &count, nullptr)) return false;
  }
  return true;
}

bool move_file(const fs::path& from, const fs::path& to) {
  return with_retries([&] {
    return MoveFileExW(from.c_str(), to.c_str(),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
  });
}

BOOL WINAPI on_interrupt(DWORD event) {
  was_interrupted = true;
  // For a closed window, the process ends when this returns, or else after 5 s.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

// Quotes an argument so that CommandLineToArgvW gives it back whole.
std::string quoted(const std::string& argument) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : argument) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

fs::path own_executable() {
  std::wstring name(1 << 15, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

// Returns the exit status of a child that runs this process's command line, in that job.
std::optional<DWORD> run_own_command(HANDLE job) {
  std::wstring command = GetCommandLineW();
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  start.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(own_executable().c_str(), command.data(), nullptr, nullptr, TRUE,
                      CREATE_SUSPENDED, nullptr, nullptr, &start, &child)) {
    return std::nullopt;
  }
  const Handle process = owned(child.hProcess);
  AssignProcessToJobObject(job, process.get());
  ResumeThread(owned(child.hThread).get());
  WaitForSingleObject(process.get(), INFINITE);
  DWORD status = kMachineFailure;
  GetExitCodeProcess(process.get(), &status);
  return status;
}

}  // namespace

// main's own arguments are in the system's code page, which cannot spell every name.
std::vector<std::string> prepare_process(int /*argc*/, const char* const* /*argv*/) {
  static const UINT console_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8)) std::atexit([] { SetConsoleOutputCP(console_page); });
  int count = 0;
  const std::unique_ptr<LPWSTR[], decltype(&LocalFree)> words(
      CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(fs::path(words[i]).string());
  return arguments;
}

// Sleep() counts in ticks of 16 ms. Windows has had the finer timer since 2018.
void sleep(double seconds) {
  constexpr DWORD kHighResolution = 2;
  if (seconds <= 0) return;
  const Handle timer =
      owned(CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS));
  LARGE_INTEGER due{};
  due.QuadPart = -static_cast<LONGLONG>(std::ceil(1e7 * seconds));
  if (timer && SetWaitableTimer(timer.get(), &due, 0, nullptr, nullptr, FALSE)) {
    WaitForSingleObject(timer.get(), INFINITE);
  } else {
    Sleep(static_cast<DWORD>(std::ceil(1e3 * seconds)));
  }
}

std::error_code replace_file(const fs::path& path, std::string_view bytes,
                             const fs::path& previous) {
  Handle file = owned(CreateFileW(path.c_str(), GENERIC_WRITE,
                                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                  OPEN_EXISTING, 0, nullptr));
  if (file && GetFileType(file.get()) != FILE_TYPE_DISK) {
    return append(file.get(), bytes) ? std::error_code() : last_error();
  }
  // The draft has one fixed name, so that killed runs leave no pile of them. It is held until it
  // has been renamed, which keeps other writers out.
  const fs::path draft = fs::path(path) += ".part";
  file.reset();
  const bool opened = with_retries([&] {
    file = owned(CreateFileW(draft.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                             nullptr, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
    return file != nullptr;
  });
  if (!opened) return last_error();
  if (append(file.get(), bytes) && FlushFileBuffers(file.get()) &&
      (previous.empty() || move_file(path, previous) || GetLastError() == ERROR_FILE_NOT_FOUND) &&
      move_file(draft, path)) {
    return {};
  }
  const std::error_code error = last_error();
  DeleteFileW(draft.c_str());
  return error;
}

double process_cpu_seconds() {
  std::array<FILETIME, 4> times{};  // of creation, of exit, in the kernel, and in the program
  GetProcessTimes(GetCurrentProcess(), &times[0], &times[1], &times[2], &times[3]);
  const auto seconds = [](FILETIME time) {
    return 1e-7 * (0x1p32 * time.dwHighDateTime + time.dwLowDateTime);
  };
  return seconds(times[2]) + seconds(times[3]);
}

std::uint64_t peak_resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.PeakWorkingSetSize;
}

unsigned usable_cores() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  const bool is_bound =
      GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) != 0 && allowed != all;
  return is_bound ? std::popcount(allowed) : std::max(1U, std::thread::hardware_concurrency());
}

// Windows gives large pages only to a user who may lock memory.
void prefer_large_pages(void* /*start*/, std::size_t /*bytes*/) {}

std::string library_file(const std::string& name, int /*version*/) { return name + ".dll"; }

// A library comes from beside the program or from the system's folder, never from the working one.
void* open_library(const std::string& name) {
  return LoadLibraryExW(fs::path(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void* library_symbol(void* library, const char* name) {
  if (library == nullptr) return nullptr;
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

fs::path cache_folder() {
  const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
  return folder != nullptr && fs::path(folder).is_absolute() ? fs::path(folder) / "spinseek"
                                                             : fs::path();
}

std::optional<int> terminal_width() {
  CONSOLE_SCREEN_BUFFER_INFO console{};
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &console)) return std::nullopt;
  return console.srWindow.Right - console.srWindow.Left + 1;
}

InterruptTrap::InterruptTrap() { SetConsoleCtrlHandler(on_interrupt, TRUE); }

InterruptTrap::~InterruptTrap() { SetConsoleCtrlHandler(on_interrupt, FALSE); }

bool interrupted() { return was_interrupted; }

void exit_interrupted() { std::_Exit(static_cast<int>(STATUS_CONTROL_C_EXIT)); }

void allow_restarts() {
  // The variable is removed, or it would be passed on to the child's own children.
  can_restart = GetEnvironmentVariableW(kRestartable, nullptr, 0) > 0;
  SetEnvironmentVariableW(kRestartable, can_restart ? nullptr : L"1");
  if (can_restart) return;

  // The child ends with this process, however that is killed.
  const Handle job = owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  const InterruptTrap trap;  // the child hears Ctrl-C too, and saves
  std::optional<DWORD> status = run_own_command(job.get());
  if (!status) {
    SetEnvironmentVariableW(kRestartable, nullptr);
    return;
  }
  for (int restarts = 0; status == kRestartStatus; ++restarts) {
    // Windows stops the whole machine when it has had to reset a GPU over five times in a minute.
    constexpr int kPromptRestarts = 3;
    constexpr int kSecondsBetweenLaterOnes = 30;
    const int seconds = restarts < kPromptRestarts ? 0 : kSecondsBetweenLaterOnes;
    for (int waited = 0; waited < seconds && !was_interrupted; ++waited) sleep(1);
    if (was_interrupted) break;
    status = run_own_command(job.get());
  }
  if (status == kRestartStatus) exit_interrupted();
  std::exit(static_cast<int>(status.value_or(kMachineFailure)));
}

// We avoid exit(), in which a driver would wait for its hung device.
std::error_code restart_process() {
  if (!can_restart) return std::make_error_code(std::errc::function_not_supported);
  TerminateProcess(GetCurrentProcess(), kRestartStatus);
  return last_error();
}

Child::Child(const std::vector<std::string>& arguments) {
  const fs::path program = own_executable();
  std::string line = quoted(program.string());
  for (const std::string& argument : arguments) line += " " + quoted(argument);
  std::wstring command = path_of(line).wstring();

  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  HANDLE input = nullptr;
  HANDLE output = nullptr;
  PROCESS_INFORMATION child{};
  const auto pass_on = [](HANDLE end) {
    return SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  };
  const bool started =
      CreatePipe(&start.hStdInput, &input, nullptr, 0) && pass_on(start.hStdInput) &&
      CreatePipe(&output, &start.hStdOutput, nullptr, 0) && pass_on(start.hStdOutput) &&
      CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                     &start, &child);
  const std::error_code error = last_error();
  for (HANDLE theirs : {start.hStdInput, start.hStdOutput, child.hThread}) owned(theirs).reset();
  if (!started) {
    for (HANDLE ours : {input, output}) owned(ours).reset();
    throw MachineError("cannot start a process: {}", error.message());
  }
  process_ = reinterpret_cast<std::intptr_t>(child.hProcess);
  input_ = reinterpret_cast<std::intptr_t>(input);
  output_ = reinterpret_cast<std::intptr_t>(output);
}

Child::~Child() {
  close_input();
  CloseHandle(as_handle(output_));
  TerminateProcess(as_handle(process_), kMachineFailure);
  WaitForSingleObject(as_handle(process_), INFINITE);
  CloseHandle(as_handle(process_));
}

std::optional<std::string> Child::read_line() const {
  std::string line;
  char next = 0;
  for (DWORD count = 0; ReadFile(as_handle(output_), &next, 1, &count, nullptr) && count == 1;) {
    if (next == '\n') return line;
    if (next != '\r') line += next;
  }
  return std::nullopt;
}

void Child::write_line(const std::string& line) const { append(as_handle(input_), line + "\n"); }

void Child::close_input() {
  if (input_ != -1) CloseHandle(as_handle(input_));
  input_ = -1;
}

}  // namespace spinseek::platform
