#include "app/terminal/progress_bar.h"

#include <algorithm>

#include "app/terminal/console.h"
#include "base/log.h"
#include "base/platform.h"
#include "base/text.h"

namespace spinseek {
namespace {

constexpr Seconds kRedraw = 0.25;
constexpr Seconds kLogLine = 30;
constexpr int kLongestBar = 40;

}  // namespace

ProgressBar::ProgressBar(Clock& clock)
    : clock_(clock),
      last_shown_(clock.now()),
      on_terminal_(platform::terminal_width().has_value()) {}

ProgressBar::~ProgressBar() { console::status(""); }

void ProgressBar::skip_to(double fraction_done) { done_ = std::clamp(fraction_done, done_, 1.0); }

void ProgressBar::advance_to(double fraction_done) {
  const Seconds now = clock_.now();
  if (!started_) started_ = now;
  const double before = done_;
  skip_to(fraction_done);
  done_here_ += done_ - before;
  if (now - last_shown_ >= (on_terminal_ ? kRedraw : kLogLine)) {
    last_shown_ = now;
    show();
  }
}

std::optional<Seconds> ProgressBar::time_left() const {
  if (!started_ || done_here_ <= 0 || clock_.now() - *started_ < 1) return std::nullopt;
  return (clock_.now() - *started_) * (1 - done_) / done_here_;
}

void ProgressBar::show() {
  std::string text = fmt::format("{:.1f}% done", 100 * done_);
  if (const auto left = time_left()) text += ", " + format_duration(*left) + " left";
  if (!on_terminal_) {
    log::line(text);
    return;
  }
  // A line that wraps could not be erased.
  const int columns = platform::terminal_width().value_or(80) - 1;
  const int length = std::clamp(columns - 32, 0, kLongestBar);
  const auto filled = static_cast<int>(done_ * length);
  if (length > 0) {
    text = "[" + std::string(filled, '#') + std::string(length - filled, '.') + "] " + text;
  }
  console::status(text.substr(0, columns));
}

}  // namespace spinseek
