// Time as the runtime sees it, so that tests can put their own in its place.
#pragma once

namespace spinseek {

using Seconds = double;

class Clock {
 public:
  virtual ~Clock() = default;

  // The time counts from an arbitrary start, and never runs backwards.
  virtual Seconds now() const = 0;
  // Sleeps at least this long, whatever signals arrive.
  virtual void sleep(Seconds duration) = 0;
};

Clock& system_clock();

}  // namespace spinseek
