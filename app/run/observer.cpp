#include "app/run/observer.h"

#include "base/error.h"

namespace spinseek {

log::Scope listen(Observer& observer) {
  return log::Scope([&observer](log::Severity severity, std::string_view text) {
    observer.message(severity, text);
  });
}

void stop_if_cancelled(Observer& observer) {
  if (observer.cancelled()) throw Stopped("stopped");
}

}  // namespace spinseek
