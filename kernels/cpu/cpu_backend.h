// The back end that runs on the processor, with the widest vector instructions that it has.
#pragma once

#include <memory>
#include <string>

#include "kernels/backend/backend.h"

namespace spinseek {

// With `threads` 0, it uses one for each core. Unless `host_memory` is 0, it uses no more threads
// for a workload than keep the whole process within so many bytes.
std::unique_ptr<Backend> open_cpu_backend(unsigned threads, u64 host_memory = 0);

// The processor's model.
std::string cpu_name();

}  // namespace spinseek
