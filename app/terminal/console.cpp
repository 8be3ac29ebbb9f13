#include "app/terminal/console.h"

#include <cstdio>
#include <mutex>

#include "base/platform.h"

namespace spinseek::console {
namespace {

std::mutex mutex;
std::string shown_status;

std::string erase_status() {
  return shown_status.empty() ? "" : "\r" + std::string(shown_status.size(), ' ') + "\r";
}

// A full disk under stderr must not end a search, so a failed write is ignored.
void put(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::fflush(stderr);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += c;
    }
  }
  return result;
}

void show(log::Severity severity, std::string_view text) {
  const char* label = severity == log::Severity::warning ? "warning: " : "";
  const std::lock_guard lock(mutex);
  put(erase_status() + label + printable(text) + "\n" + shown_status);
}

void status(std::string_view text) {
  const std::lock_guard lock(mutex);
  const std::string erase = erase_status();
  shown_status = printable(text);
  put(erase + shown_status);
}

void leave_interrupted(const std::string& message) {
  status("");
  log::info("spinseek: {}", message);
  platform::exit_interrupted();
}

}  // namespace spinseek::console
