// The volunteer's executable: one work unit, from the client's slot to its result.
#pragma once

#include <functional>
#include <memory>

#include "kernels/devices.h"

namespace spinseek::volunteer {

using OpenBackend = std::function<std::unique_ptr<Backend>(const DeviceChoice&)>;

// All of main(). Tests pass a back end that misbehaves.
int run(int argc, const char* const* argv, const OpenBackend& open);

}  // namespace spinseek::volunteer
