#include "app/run/opening_backend.h"

namespace spinseek {

OpeningBackend::OpeningBackend(const DeviceChoice& choice)
    : backend_(std::async(
          choice.backend == "cpu" ? std::launch::deferred : std::launch::async, [this, choice] {
            const log::Scope kept([this](log::Severity severity, std::string_view text) {
              messages_.emplace_back(severity, text);
            });
            return open_backend(choice);
          })) {}

bool OpeningBackend::under_way() const {
  return backend_.valid() &&
         backend_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
}

std::unique_ptr<Backend> OpeningBackend::take() {
  backend_.wait();
  for (const auto& [severity, text] : messages_) log::send(severity, text);
  return backend_.get();
}

}  // namespace spinseek
