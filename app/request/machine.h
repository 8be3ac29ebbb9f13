// What planning may ask of the machine that it runs on.
#pragma once

#include <functional>

#include "kernels/backend/backend.h"

namespace spinseek {

struct Machine {
  // This is called only if the device must be timed.
  std::function<Backend&()> backend;
  // The seconds of the budget that have gone. It is set only if the search runs straight after it
  // is planned, so that planning counts against the budget.
  std::function<double()> spent{};
  // Whether the device is still opening, so that planning meanwhile costs no time.
  std::function<bool()> is_opening{};

  double seconds_spent() const { return spent ? spent() : 0; }
};

}  // namespace spinseek
