// Several back ends as one. Each job is cut among them, so pacing, checkpoints and results are the
// same as with a single device.
#pragma once

#include <memory>
#include <vector>

#include "kernels/backend/backend.h"

namespace spinseek {

// The shares start equal, and move away from whichever members are seen to finish last.
std::unique_ptr<Backend> make_team(std::vector<std::unique_ptr<Backend>> members);

}  // namespace spinseek
