// The flags that `plan`, `search` and `survey` share.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/cli/box_flags.h"
#include "app/cli/photon_flags.h"
#include "app/request/plan_request.h"

namespace spinseek::cli {

class PlanFlags {
 public:
  void declare(Flags& flags);
  void declare_options(Flags& flags);  // all but PHOTONS

  // After the parse. Throws InputError for text that is no value.
  PlanRequest request(const std::optional<std::filesystem::path>& out, const RunOptions& run) const;

 private:
  void declare_search(Flags& flags);

  PhotonFlags photons_;
  BoxFlags box_;
  PlanRequest request_;
  std::optional<std::string> unit_time_;
  std::optional<std::string> budget_;
};

}  // namespace spinseek::cli
