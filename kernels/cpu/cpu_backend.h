// The back end that runs on the processor, with the widest vector instructions that it has.
#pragma once

#include <memory>
#include <string>

#include "kernels/backend/backend.h"

namespace spinseek {

// With `threads` 0, it uses one a core.
std::unique_ptr<Backend> open_cpu_backend(unsigned threads);

// The processor's model.
std::string cpu_name();

}  // namespace spinseek
