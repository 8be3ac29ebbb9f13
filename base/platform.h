// Everything that needs the operating system. Windows has one platform_*.cpp, and POSIX systems
// have the other.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace spinseek::platform {

// Call once at the start. It gives main's arguments in UTF-8, without the program's name. A write
// past a size limit then fails, and does not end the process.
std::vector<std::string> prepare_process(int argc, const char* const* argv);

// Sleeps at least this long, whatever signals arrive, and not to the next tick of a coarse clock.
void sleep(double seconds);

// Writes the bytes beside `path`, syncs them, and renames them onto it. If `previous` is given,
// the old file moves there first. A pipe or device is simply written to, and outside Windows a link
// is followed.
std::error_code replace_file(const std::filesystem::path& path, std::string_view bytes,
                             const std::filesystem::path& previous = {});

// A lock among processes and threads, by a file that exists only while the lock is held. The lock
// ends with its process, however that ends. The cruncher needs none, so Windows does not have it.
class FileLock {
 public:
  explicit FileLock(std::filesystem::path path) : path_(std::move(path)) {}
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  // False if another holds it. Where the file system cannot lock, it is true at once.
  bool try_take();

 private:
  std::filesystem::path path_;
  int file_ = -1;
};

// These count all of this process's threads, since it started.
double process_cpu_seconds();
std::uint64_t peak_resident_bytes();

// The cores that this process was given, by its affinity, its container or its scheduler.
unsigned usable_cores();

// This is a hint, and works only on memory that has not been touched yet.
void prefer_large_pages(void* start, std::size_t bytes);

// Returns a shared library's file name: for "OpenCL" and 1, libOpenCL.so.1, OpenCL.dll or
// Apple's framework.
std::string library_file(const std::string& name, int version);
// These return null if the library or the symbol is absent. A library stays loaded, and its symbols
// serve those that are loaded after it.
void* open_library(const std::string& name);
void* library_symbol(void* library, const char* name);

// Returns the user's folder for what spinseek can make again. It may not exist yet, and the path is
// empty if there is no such place.
std::filesystem::path cache_folder();

// Returns the columns of the terminal that stderr shows on, or nothing if it goes elsewhere.
std::optional<int> terminal_width();

// While one lives, Ctrl-C or a scheduler's request to end only sets interrupted().
class InterruptTrap {
 public:
  InterruptTrap();
  ~InterruptTrap();
  InterruptTrap(const InterruptTrap&) = delete;
  InterruptTrap& operator=(const InterruptTrap&) = delete;
};

bool interrupted();

// Ends the process as the trapped interrupt would have, so that a shell's loop ends too.
[[noreturn]] void exit_interrupted();

// Call before any work that may need restart_process(). On Windows, where a process cannot replace
// itself, this one then only runs the command in a child, and ends as that does. If there can be no
// child, it returns.
void allow_restarts();

// Replaces this process, from any thread, by a new run of the same command. Returns if it cannot.
std::error_code restart_process();

// These two serve the commands that Windows does not have.
std::filesystem::path own_program();
// Runs a shell script to its end, and returns whether it succeeded. Throws MachineError.
bool run_script(const std::filesystem::path& script);

// Another run of this program, whose standard input and output lead to this one.
class Child {
 public:
  // Throws MachineError.
  explicit Child(const std::vector<std::string>& arguments);
  // Ends the child if it still runs.
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Returns nothing once the child has closed its output.
  std::optional<std::string> read_line() const;
  // A child that has ended does not get the line, and that is no error.
  void write_line(const std::string& line) const;
  void close_input();

 private:
  std::intptr_t process_ = -1;
  std::intptr_t input_ = -1;
  std::intptr_t output_ = -1;
};

}  // namespace spinseek::platform
