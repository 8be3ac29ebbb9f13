// The flags of `simulate`.
#pragma once

#include <fmt/core.h>

#include "app/api/simulate.h"
#include "app/cli/command.h"

namespace spinseek::cli {

class SimulateFlags {
 public:
  void declare(Flags& flags);

  // Call this after parsing. Throws InputError for text that is no value.
  api::SimulateRequest request(const std::optional<std::filesystem::path>& out) const;

 private:
  api::SimulateRequest request_;
  std::string start_ = format_mjd(request_.start);
  std::string ra_ = fmt::format("{}", request_.ra);
  std::string dec_ = fmt::format("{}", request_.dec);
  std::optional<std::string> epoch_;
  std::optional<std::string> tasc_;
};

}  // namespace spinseek::cli
