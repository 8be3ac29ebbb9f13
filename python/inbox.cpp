#include "python/inbox.h"

#include <algorithm>

namespace spinseek::python {

void Inbox::message(log::Severity severity, std::string_view text) {
  const std::lock_guard lock(mutex_);
  news_.messages.emplace_back(severity, text);
}

void Inbox::progress(double fraction_done) {
  const std::lock_guard lock(mutex_);
  news_.done = fraction_done;
}

void Inbox::skipped_to(double fraction_done) {
  const std::lock_guard lock(mutex_);
  news_.skipped += std::max(fraction_done - news_.done.value_or(0), 0.0);
  news_.done = fraction_done;
}

void Inbox::unsaved_work(bool present) {
  const std::lock_guard lock(mutex_);
  news_.has_unsaved_work = present;
}

void Inbox::stuck(Emergency /*emergency*/, const std::string& reason) {
  const std::lock_guard lock(mutex_);
  news_.stuck = reason;
}

News Inbox::collect() {
  const std::lock_guard lock(mutex_);
  News news = news_;
  news_.messages.clear();
  return news;
}

}  // namespace spinseek::python
