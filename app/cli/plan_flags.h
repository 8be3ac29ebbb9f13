// The flags that `plan`, `search` and `survey` share.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/api/plan_request.h"
#include "app/cli/box_flags.h"
#include "app/cli/photon_flags.h"

namespace spinseek::cli {

class PlanFlags {
 public:
  void declare(Flags& flags);
  void declare_options(Flags& flags);  // all but PHOTONS

  // After the parse. Throws InputError for text that is no value.
  api::PlanRequest request(const std::optional<std::filesystem::path>& out,
                           const api::RunOptions& run) const;

 private:
  void declare_search(Flags& flags);

  PhotonFlags photons_;
  BoxFlags box_;
  api::PlanRequest request_;
  std::optional<std::string> unit_time_;
  std::optional<std::string> budget_;
};

}  // namespace spinseek::cli
