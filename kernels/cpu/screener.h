// Runs screening jobs: cuts them into runs of slices, and shares those among threads.
#pragma once

#include <map>
#include <vector>

#include "kernels/cpu/slice_kernel.h"
#include "kernels/cpu/thread_pool.h"

namespace spinseek::cpu {

class Screener {
 public:
  // Buffers are made when a job first needs them.
  Screener(const Workload& workload, const Pairing& pairing, ThreadPool& pool);

  ScreenResult screen(const ScreenJob& job);
  // The same, with the choice of scheme made for it.
  ScreenResult screen(const ScreenJob& job, Scheme scheme);

  u64 memory_used() const;

 private:
  SlicePlan make_plan(const ScreenJob& job, Scheme scheme);

  const Workload* workload_;
  const Pairing* pairing_;
  ThreadPool* pool_;
  std::map<u32, SliceTables> tables_;         // by log2_slices
  std::map<u32, SpreadingTables> spreading_;  // by log2_nodes
  std::vector<Workspace> workspaces_;         // by thread
};

}  // namespace spinseek::cpu
