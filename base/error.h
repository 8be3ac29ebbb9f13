// The kinds of failure. Each executable turns them into a message and an exit status in one place.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace spinseek {

// Exit statuses.
inline constexpr int kBadInput = 2;
inline constexpr int kMachineFailure = 3;

class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// A bad request or file. The message is one line that names it and the cause.
class InputError : public Error {
 public:
  using Error::Error;
};

// A search is too fine for one of the program's limits, which a coarser one may keep.
class PastLimit : public InputError {
 public:
  using InputError::InputError;
};

// The machine failed us: a disk, a driver, a device.
class MachineError : public Error {
 public:
  using Error::Error;
};

// The device is missing or short of memory, and may serve later.
class DeviceUnavailable : public MachineError {
 public:
  using MachineError::MachineError;
};

// The device could not hold the work even if it held nothing else.
class DeviceTooSmall : public DeviceUnavailable {
 public:
  using DeviceUnavailable::DeviceUnavailable;
};

// The driver has reset the device, or given up its context. Only a new process can use it again.
class DeviceLost : public MachineError {
 public:
  using MachineError::MachineError;
};

// This is no failure: the host asked a task to stop. The message says what became of its progress.
class Stopped : public Error {
 public:
  using Error::Error;
};

// Runs `work`, and puts the file's name before any complaint about it.
template <class Work>
auto with_file_name(const std::string& file, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", file, error.what());
  }
}

}  // namespace spinseek
