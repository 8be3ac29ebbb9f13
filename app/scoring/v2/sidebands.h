// Moves a track that has settled on a sideband to its pulsar.
#pragma once

#include <functional>
#include <optional>

#include "app/scoring/v2/climb.h"
#include "app/scoring/v2/scene.h"

namespace spinseek::v2 {

class Sidebands {
 public:
  // For tracks that have got to this window, by a statistic of so many terms. It calls `alive`
  // often.
  Sidebands(const Scene& scene, Ticks window, std::size_t terms, std::function<void()> alive);

  // Where a climb at that window should start, if there is a better place.
  std::optional<Point> better_place(const Point& at, const Ranges& ranges) const;

 private:
  const Scene& scene_;
  Ticks window_;
  Ticks hop_window_;
  std::size_t terms_;
  std::function<void()> alive_;
  Statistic statistic_;
  Point alias_;
};

}  // namespace spinseek::v2
