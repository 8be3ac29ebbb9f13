// When a stand-in driver loses its context, and with which error:
//
//   FAKE_DRIVER_LOSSES   a file with a number on each line. A process takes the first away, and
//                        loses its context at that call. With none left, it keeps its context.
//   FAKE_DRIVER_ERROR    the status of that call and of all later ones
//
// The calls are counted from the first that asks for memory, and their count goes to stderr at
// exit.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

namespace fake_driver {

inline long setting(const char* name, long otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtol(text, nullptr, 10) : otherwise;
}

class ContextLoss {
 public:
  explicit ContextLoss(int usual_error)
      : error_(static_cast<int>(setting("FAKE_DRIVER_ERROR", usual_error))) {}
  ~ContextLoss() {
    if (started_) std::fprintf(stderr, "the stand-in driver took %ld calls\n", calls_);
  }

  void start() {
    const char* file = std::getenv("FAKE_DRIVER_LOSSES");
    if (started_ || file == nullptr) return;
    started_ = true;
    std::ifstream losses(file);
    losses >> fatal_call_;
    const std::string later(std::istreambuf_iterator<char>(losses), {});
    std::ofstream(file) << later;
  }

  // Counts a call, and returns its status.
  int call() {
    if (started_) ++calls_;
    return status();
  }

  int status() const { return fatal_call_ > 0 && calls_ >= fatal_call_ ? error_ : 0; }

 private:
  int error_;
  bool started_ = false;
  long calls_ = 0;
  long fatal_call_ = 0;
};

}  // namespace fake_driver
