// What `plan` and `search` share: from their flags to a plan, its summary and its folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/cli/box_flags.h"
#include "app/cli/photon_flags.h"
#include "app/cli/run_flags.h"
#include "app/plan/plan.h"

namespace spinseek::cli {

class PlanFlags {
 public:
  void declare(Flags& flags);

  // A plan that is already in `folder` settles what a timing would otherwise choose, so that the
  // same command resumes. Throws InputError.
  Plan plan(const RunFlags& run, const std::filesystem::path& folder);

 private:
  PhotonFlags photons_;
  BoxFlags box_;
  int units_ = 1;
  std::optional<std::string> unit_time_;
  std::string unit_device_{kH100.name};
  std::optional<std::string> budget_;
};

// Logs its size, time and sensitivity.
void describe(const Plan& plan, const DeviceSpeed& here);

}  // namespace spinseek::cli
