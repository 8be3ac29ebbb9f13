// Moves a candidate that has settled on a sideband to its pulsar.
#pragma once

#include <functional>
#include <optional>

#include "app/follow_up/climb.h"
#include "app/follow_up/prepared_unit.h"

namespace spinseek::follow {

class Sidebands {
 public:
  // It serves candidates that have reached this window, with a statistic of so many terms. It calls
  // `alive` often.
  Sidebands(const PreparedUnit& unit, Ticks window, std::size_t terms, std::function<void()> alive);

  // Where a climb at that window should start, if there is a better place.
  std::optional<Point> better_place(const Point& at, const Ranges& ranges) const;

 private:
  const PreparedUnit& unit_;
  Ticks window_;
  Ticks hop_window_;
  std::size_t terms_;
  std::function<void()> alive_;
  Statistic statistic_;
  Point alias_;
};

}  // namespace spinseek::follow
