// Progress and time left: a bar on a terminal, and a line now and then in a log.
#pragma once

#include <optional>
#include <string>

#include "base/clock.h"

namespace spinseek {

class ProgressBar {
 public:
  explicit ProgressBar(Clock& clock);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // Progress that an earlier run made, which says nothing about speed.
  void skip_to(double fraction_done);
  void advance_to(double fraction_done);

  // Nothing until there is enough to go by.
  std::optional<Seconds> time_left() const;

 private:
  void show();

  Clock& clock_;
  std::optional<Seconds> started_;
  Seconds last_shown_;
  bool on_terminal_;
  double done_ = 0;
  double done_here_ = 0;
};

}  // namespace spinseek
