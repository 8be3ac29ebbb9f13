// An observer for work in parts.
#pragma once

#include "app/run/observer.h"
#include "base/range.h"

namespace spinseek {

// Makes the progress of each part a share of the whole.
class SharedProgress : public Observer {
 public:
  explicit SharedProgress(Observer& whole) : whole_(whole) {}

  void start_next(double share) { part_ = {part_.high, part_.high + share}; }

  void message(log::Severity severity, std::string_view text) override {
    whole_.message(severity, text);
  }
  void progress(double fraction_done) override { whole_.progress(overall(fraction_done)); }
  void skipped_to(double fraction_done) override { whole_.skipped_to(overall(fraction_done)); }
  bool cancelled() override { return whole_.cancelled(); }
  void unsaved_work(bool present) override { whole_.unsaved_work(present); }
  void stuck(Emergency emergency, const std::string& reason) override {
    whole_.stuck(emergency, reason);
  }

 private:
  double overall(double fraction) const {
    const double done = part_.low + fraction * part_.width();
    return done > 1 - 1e-9 ? 1 : done;
  }

  Observer& whole_;
  Range part_;
};

}  // namespace spinseek
