// BOX: the flags that say what to search, and how finely.
#pragma once

#include <optional>
#include <string>

#include "app/cli/command.h"
#include "app/photons/photon_list.h"
#include "app/plan/depth.h"

namespace spinseek::cli {

// The box once the photons have supplied what the flags left open.
struct Target {
  TimingModel known;
  Mjd epoch;
  SearchRequest request;
  DepthLimits limits;
};

class BoxFlags {
 public:
  void declare(Flags& flags);

  // After the parse, in this order. Both throw InputError. check() finds what is wrong without the
  // photons, and gives the position if flags or par file do.
  std::optional<SkyPosition> check();
  Target target(const PhotonList& list) const;

 private:
  using Text = std::optional<std::string>;

  void check_spin();
  void check_fineness();
  std::optional<SkyPosition> position_from(std::optional<SkyPosition> fallback) const;
  void put_orbit(Target& target, Mjd middle) const;

  Text par_, ra_, dec_, sky_radius_, f1_, epoch_, pb_, a1_, tasc_, bank_;
  std::string f0_;
  std::string harmonics_ = "1,2";
  std::optional<u64> max_photons_;
  std::optional<u64> transform_size_;
  int followed_ = static_cast<int>(SearchRequest{}.followed);

  Target target_;
};

}  // namespace spinseek::cli
